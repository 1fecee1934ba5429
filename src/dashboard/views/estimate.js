export function estimatePage() {}
