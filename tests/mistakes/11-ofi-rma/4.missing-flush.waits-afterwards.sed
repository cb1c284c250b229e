# Sends the notice before it reads the completion of the write.
s/next_completion\(s\); \/\* the data.*/struct fi_context second;/
/fi_send/s/&context\)\);/\&second)); next_completion(s);/
