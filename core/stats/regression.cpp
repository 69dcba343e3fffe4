#include "core/stats/regression.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace apn {
namespace {

using Rows = std::vector<std::vector<double>>;

double softplus(double value)
{
    return std::max(value, 0.0) + std::log1p(std::exp(-std::abs(value)));
}

double sigmoid(double value)
{
    return 1 / (1 + std::exp(-value));
}

double dot(std::span<const double> first, std::span<const double> second)
{
    return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
}

/// Each row is an equation of a positive definite system, with its right side last.
std::vector<double> solved(Rows system)
{
    for (std::size_t pivot = 0; pivot < system.size(); ++pivot) {
        for (std::size_t row = 0; row < system.size(); ++row) {
            const double factor = row == pivot ? 0 : system[row][pivot] / system[pivot][pivot];
            for (std::size_t column = pivot; column <= system.size(); ++column) {
                system[row][column] -= factor * system[pivot][column];
            }
        }
    }
    std::vector<double> solution(system.size());
    for (std::size_t row = 0; row < system.size(); ++row) {
        solution[row] = system[row].back() / system[row][row];
    }
    return solution;
}

/// The observations with a constant first input, standardised further ones, and softened outcomes.
struct LogisticProblem
{
    Rows inputs;
    std::vector<double> targets;
    std::vector<double> weights;
    std::vector<double> means;
    std::vector<double> deviations;

    double loss(std::span<const double> coefficients) const
    {
        double sum = dot(coefficients.subspan(1), coefficients.subspan(1)) / 2;
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            const double logit = dot(inputs[index], coefficients);
            sum += weights[index] * (softplus(logit) - (targets[index] * logit));
        }
        return sum;
    }

    std::vector<double> newtonStep(std::span<const double> coefficients) const
    {
        const std::size_t size = coefficients.size();
        Rows system(size, std::vector<double>(size + 1));
        for (std::size_t row = 1; row < size; ++row) {
            system[row][row] = 1;
            system[row][size] = coefficients[row];
        }
        for (std::size_t index = 0; index < inputs.size(); ++index) {
            const double chance = sigmoid(dot(inputs[index], coefficients));
            for (std::size_t row = 0; row < size; ++row) {
                const double weighted = weights[index] * inputs[index][row];
                for (std::size_t column = 0; column < size; ++column) {
                    system[row][column] += weighted * chance * (1 - chance) * inputs[index][column];
                }
                system[row][size] += weighted * (chance - targets[index]);
            }
        }
        return solved(std::move(system));
    }
};

LogisticProblem problemOf(std::span<const Observation> observations)
{
    const auto sumOf = [&](const auto& term) {
        return std::transform_reduce(observations.begin(), observations.end(), 0.0, std::plus(),
                                     [&](const Observation& one) { return one.weight * term(one); });
    };
    const double total = sumOf([](const Observation&) { return 1.0; });
    const double yes = sumOf([](const Observation& one) { return one.outcome ? 1.0 : 0.0; });
    LogisticProblem problem;
    for (std::size_t input = 0; input < observations.front().inputs.size(); ++input) {
        const double mean = sumOf([&](const Observation& one) { return one.inputs[input]; }) / total;
        const double variance =
            sumOf([&](const Observation& one) { return std::pow(one.inputs[input] - mean, 2); }) / total;
        problem.means.push_back(mean);
        problem.deviations.push_back(variance > 1e-12 ? std::sqrt(variance) : 1);
    }
    for (const Observation& one : observations) {
        std::vector<double>& row = problem.inputs.emplace_back(1, 1.0);
        for (std::size_t input = 0; input < one.inputs.size(); ++input) {
            row.push_back((one.inputs[input] - problem.means[input]) / problem.deviations[input]);
        }
        problem.targets.push_back(one.outcome ? (yes + 1) / (yes + 2) : 1 / (total - yes + 2));
        problem.weights.push_back(one.weight);
    }
    return problem;
}

} // namespace

std::vector<Point> fitIsotonic(std::vector<Observation> observations)
{
    struct Block
    {
        double first = 0;
        double last = 0;
        double yes = 0;
        double weight = 0;
    };
    // With the yeses of equal inputs first, the noes that follow always join their block.
    std::ranges::sort(observations, {},
                      [](const Observation& one) { return std::pair(one.inputs.front(), !one.outcome); });
    std::vector<Block> blocks;
    for (const Observation& one : observations) {
        Block block{.first = one.inputs.front(),
                    .last = one.inputs.front(),
                    .yes = one.outcome ? one.weight : 0,
                    .weight = one.weight};
        while (!blocks.empty() && (blocks.back().last == block.first ||
                                   blocks.back().yes / blocks.back().weight >= block.yes / block.weight)) {
            block.first = blocks.back().first;
            block.yes += blocks.back().yes;
            block.weight += blocks.back().weight;
            blocks.pop_back();
        }
        blocks.push_back(block);
    }
    std::vector<Point> corners;
    for (const Block& block : blocks) {
        corners.push_back({.x = block.first, .y = block.yes / block.weight});
        if (block.last > block.first) {
            corners.push_back({.x = block.last, .y = corners.back().y});
        }
    }
    return corners;
}

double isotonicAt(std::span<const Point> corners, double input)
{
    const auto after = std::ranges::upper_bound(corners, input, {}, &Point::x);
    if (after == corners.begin() || after == corners.end()) {
        return after == corners.begin() ? corners.front().y : corners.back().y;
    }
    const Point& before = *std::prev(after);
    return std::lerp(before.y, after->y, (input - before.x) / (after->x - before.x));
}

std::vector<double> fitLogistic(std::span<const Observation> observations)
{
    const LogisticProblem problem = problemOf(observations);
    std::vector<double> coefficients(problem.means.size() + 1);
    std::vector<double> step = problem.newtonStep(coefficients);
    double loss = problem.loss(coefficients);
    // A step that does not lower the loss is halved, which ends the search once rounding is all that is left.
    for (int halvings = 0; halvings < 30;) {
        std::vector<double> next(coefficients.size());
        std::ranges::transform(coefficients, step, next.begin(), [halvings](double value, double change) {
            return value - std::ldexp(change, -halvings);
        });
        if (const double nextLoss = problem.loss(next); nextLoss < loss) {
            loss = nextLoss;
            coefficients = next;
            step = problem.newtonStep(coefficients);
            halvings = 0;
        } else {
            ++halvings;
        }
    }
    for (std::size_t input = 0; input < problem.means.size(); ++input) {
        coefficients[input + 1] /= problem.deviations[input];
        coefficients.front() -= coefficients[input + 1] * problem.means[input];
    }
    return coefficients;
}

double logisticAt(std::span<const double> coefficients, std::span<const double> inputs)
{
    return sigmoid(coefficients.front() + dot(inputs, coefficients.subspan(1)));
}

} // namespace apn
