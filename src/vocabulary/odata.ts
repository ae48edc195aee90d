/** What OData says about a value, beside it: `@odata.etag`, `tags@odata.count`, or `odata.metadata` in version 3. */
export const isAnnotation = (name: string): boolean => /(^|@)odata\.\w+$/.test(name) || name === "__metadata";
