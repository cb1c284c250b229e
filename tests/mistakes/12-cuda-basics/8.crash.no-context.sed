# Loads the module with no context made current.
/cuCtxSetCurrent/d
