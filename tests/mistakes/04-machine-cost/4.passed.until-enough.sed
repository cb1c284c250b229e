# Goes on until a hundredth of a second has passed.
s/const int trips = 1000/int trips = 0/
s/for \(int i = 0; i < trips; i\+\+\)/for (; now() - start < 0.01; trips++)/
