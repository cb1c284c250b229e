# Rules out ob1, and only just outbids tuned.
s/"ucx", 1/"^ob1", 1/
s/"100"/"31"/
