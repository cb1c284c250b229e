# The device arrays are never freed.
/cudaFree/d
