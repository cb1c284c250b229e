# Never releases the context.
/cuDevicePrimaryCtxRelease/d
