// Containers, streams and exceptions, whose memory passes between the program and libstdc++.
#include <algorithm>
#include <chrono>
#include <iostream>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <vector>

struct Shape {
    virtual ~Shape() = default;
    virtual double area(int) const = 0;
};

struct alignas(128) Square : std::string, Shape {
    double area(int side) const override
    {
        if (side % 100 == 7)
            throw std::runtime_error("a side of " + std::to_string(side) + " is not to be had");
        return 1.0 * side * side;
    }
};

static std::vector<double> areas(5000);

int main()
{
    const auto start = std::chrono::steady_clock::now();
    const std::unique_ptr<Shape> shape = std::make_unique<Square>();
    std::map<std::string, int> words;
    for (int i = 0; i < 5000; i++) {
        try {
            areas.at(i) = shape->area(i * 7919 % 5003);
        } catch (const std::exception &error) {
            std::istringstream text(error.what());
            for (std::string word; text >> word;)
                words[word + " and enough more for the heap"]++;
        }
    }
    std::sort(areas.begin(), areas.end());
    std::cout << "result " << words.size() << ' ' << areas[2500] << '\n';
    std::cout << "took " << (std::chrono::steady_clock::now() - start).count() << '\n';
}
