# Fetches both pieces into one room.
s/task->b, room_b/task->b, room_a/
