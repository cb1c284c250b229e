# Uses its diagonal block in every step.
s/origin = \(rank \+ step\) % ranks/origin = rank/
