# Takes two tasks at a time.
s/one = 1/one = 2/
s/do_task\(\(int\)task\);/& if ((int)task + 1 < total) do_task((int)task + 1);/
