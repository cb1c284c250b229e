# Stops after one task.
s/do_task\(\(int\)task\);/& return;/
