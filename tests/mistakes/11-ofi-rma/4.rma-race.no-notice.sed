# Lands the data, but the target does not wait for it.
/notice = /,/next_completion/d
/char notice;/,/next_completion/d
