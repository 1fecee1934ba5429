// nock 15 needs this, and Node 20 lacks it.
Promise.withResolvers ??= () => {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};
export const { default: nock } = await import('nock');
nock.disableNetConnect();
