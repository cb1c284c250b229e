# Makes every page local by having no threads.
/^#pragma/d
