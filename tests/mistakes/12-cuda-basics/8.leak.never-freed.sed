# The device arrays are never freed.
/cuMemFree/d
/cuDevicePrimaryCtxRelease/d
