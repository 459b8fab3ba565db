export async function methodsPage() {}
