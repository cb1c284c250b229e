# Times the first trip too.
/^    round_trip/d
