# Sends all but one worker home at once.
s/busy \+= assign\(worker, &next, rows\)/busy += assign(worker, \&next, worker == 1 ? rows : 0)/
