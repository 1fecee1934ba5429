export const estimateCommands = {};
