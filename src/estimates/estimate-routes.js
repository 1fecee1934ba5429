export async function estimateRoutes() {}
