#include "core/network/cpu/convolution.h"
#include "core/network/cpu/integer_matrix.h"
#include "tests/core/network/comparing.h"
#include "tests/support/test_main.h"

#include <numbers>
#include <numeric>
#include <random>

using namespace apn;
using namespace apn::cpu;
using namespace apn::test;

namespace {

std::vector<float> randomValues(std::int64_t count)
{
    std::minstd_rand random(count);
    std::vector<float> values(count);
    std::ranges::generate(values, [&] { return std::uniform_real_distribution(-1.0F, 1.0F)(random); });
    return values;
}

std::vector<float> gelusOf(std::vector<float> values)
{
    std::ranges::transform(values, values.begin(), [](double value) {
        return static_cast<float>(value * std::erfc(-value / std::numbers::sqrt2) / 2);
    });
    return values;
}

/// Those that this processor can run.
std::vector<const Kernels*> availableKernels()
{
    std::vector<const Kernels*> all;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        all.push_back(&avx2Kernels());
    }
    if (__builtin_cpu_supports("avx512f")) {
        all.push_back(&avx512Kernels());
    }
    return all;
}

std::vector<std::pair<const Kernels*, const IntegerKernels*>> availableIntegerKernels()
{
    std::vector all{std::pair(&avx2Kernels(), &avx2IntegerKernels())};
    if (__builtin_cpu_supports("avxvnni")) {
        all.emplace_back(&avx2Kernels(), &avxVnniKernels());
    }
    if (__builtin_cpu_supports("avx512vnni")) {
        all.emplace_back(&avx512Kernels(), &avx512VnniKernels());
    }
    return all;
}

/// One output value, by the definition.
double convolved(const ConvolutionShape& shape, const std::vector<float>& input,
                 const std::vector<float>& weight, std::int64_t place)
{
    const auto [pixel, output] = std::div(place, shape.outputs);
    const std::int64_t depth = shape.kernelSide * shape.kernelSide * shape.inputs;
    double sum = 0;
    for (std::int64_t index = 0; index < depth; ++index) {
        const auto [tap, channel] = std::div(index, shape.inputs);
        const std::int64_t row =
            ((pixel / shape.outputSide()) * shape.stride) + (tap / shape.kernelSide) - shape.padding;
        const std::int64_t column =
            ((pixel % shape.outputSide()) * shape.stride) + (tap % shape.kernelSide) - shape.padding;
        if (std::min(row, column) >= 0 && std::max(row, column) < shape.inputSide) {
            sum += input[(((row * shape.inputSide) + column) * shape.inputs) + channel] *
                   weight[(output * depth) + index];
        }
    }
    return sum;
}

} // namespace

class TestKernels : public QObject
{
    Q_OBJECT

private slots:
    void init()
    {
        if (availableKernels().empty()) {
            QSKIP("This processor has no AVX2.");
        }
    }

    void convolutionsFollowTheDefinition()
    {
        // Both kinds of Winograd tile with ragged edges, patches in several runs, and parts of a panel.
        const std::vector<ConvolutionShape> shapes{
            {.inputSide = 33, .inputs = 16, .outputs = 80, .kernelSide = 3, .stride = 1, .padding = 1},
            {.inputSide = 13, .inputs = 32, .outputs = 16, .kernelSide = 3, .stride = 1, .padding = 1},
            {.inputSide = 7, .inputs = 16, .outputs = 16, .kernelSide = 3, .stride = 1, .padding = 1},
            {.inputSide = 61, .inputs = 3, .outputs = 21, .kernelSide = 7, .stride = 2, .padding = 3},
            {.inputSide = 19, .inputs = 5, .outputs = 130, .kernelSide = 1, .stride = 1, .padding = 0},
            {.inputSide = 9, .inputs = 8, .outputs = 3, .kernelSide = 1, .stride = 2, .padding = 0},
            {.inputSide = 28, .inputs = 3, .outputs = 64, .kernelSide = 14, .stride = 14, .padding = 0},
            {.inputSide = 1, .inputs = 4, .outputs = 4, .kernelSide = 3, .stride = 2, .padding = 1}};
        for (const ConvolutionShape& shape : shapes) {
            std::vector<float> input = randomValues(shape.inputSide * shape.inputSide * shape.inputs);
            const std::vector<float> weight =
                randomValues(shape.outputs * shape.kernelSide * shape.kernelSide * shape.inputs);
            const std::vector<float> bias = randomValues(shape.outputs);
            // One value more than the output has, which must stay as it is.
            const std::vector<float> residual =
                randomValues((shape.outputSide() * shape.outputSide() * shape.outputs) + 1);
            std::vector<float> expected = residual;
            for (std::int64_t place = 0; place < shape.outputSide() * shape.outputSide() * shape.outputs;
                 ++place) {
                expected[place] = std::max(0.0F, static_cast<float>(convolved(shape, input, weight, place)) +
                                                     bias[place % shape.outputs] + residual[place]);
            }
            for (const Kernels* kernels : availableKernels()) {
                Arena arena;
                const Convolution convolution(shape, weight.data(), bias.data(),
                                              {.activation = Activation::Relu, .addToOutput = true}, *kernels,
                                              arena);
                std::vector<float> alone = residual;
                std::vector<float> shared = residual;
                convolution.apply({.kernels = kernels, .threads = 1}, input.data(), alone.data());
                convolution.apply({.kernels = kernels, .threads = 3}, input.data(), shared.data());
                QCOMPARE_LT(largestDifference(alone, expected), 2e-4);
                QCOMPARE(shared, alone);
            }
            for (const auto& [kernels, integers] : availableIntegerKernels()) {
                Arena arena;
                std::vector<float> output = residual;
                Convolution(shape, weight.data(), bias.data(),
                            {.activation = Activation::Relu, .addToOutput = true}, *kernels, arena,
                            &integers->linear)
                    .apply({.kernels = kernels, .threads = 3}, input.data(), output.data());
                QCOMPARE_LT(largestDifference(output, expected), 0.02 * std::sqrt(shape.depth()));
                QCOMPARE(output.back(), residual.back());
            }
        }
    }

    void geluAndSoftmaxMatchTheStandardLibrary()
    {
        std::vector<float> values(4000);
        std::ranges::generate(values, [step = -2000.0F]() mutable { return step++ / 100; });
        for (const Kernels* kernels : availableKernels()) {
            Arena arena;
            const float one = 1;
            const float zero = 0;
            std::vector<float> results(values.size());
            packedLayer(&one, &zero, 1, 1, *kernels, arena)
                .multiply({.kernels = kernels}, {.values = values.data(), .count = 4000, .stride = 1},
                          {.values = results.data(), .count = 4000, .stride = 1},
                          {.activation = Activation::Gelu});
            QCOMPARE_LT(largestDifference(results, gelusOf(values)), 1e-6);

            results = values;
            kernels->softmax(results.data(), 4000);
            for (std::size_t index = 0; index < values.size(); index += 7) {
                QCOMPARE_LT(
                    std::abs((results[index] / (std::exp(values[index] - 19.99) * -std::expm1(-0.01))) - 1),
                    1e-5);
            }
        }
    }

    void integerProductsAreCloseToThoseOfFloats()
    {
        constexpr std::int64_t rows = 13;
        constexpr std::int64_t columns = 70;
        for (const std::int64_t depth : {1, 80, 4096}) {
            std::vector<float> input = randomValues(rows * depth);
            std::vector<float> weight = randomValues(columns * depth);
            const std::vector<float> bias = randomValues(columns);
            // A row of zeros, and the largest sum that there can be.
            std::fill_n(input.begin(), depth, 0.0F);
            std::fill_n(input.begin() + depth, depth, 1.0F);
            std::fill_n(weight.begin(), depth, 1.0F);
            const auto productOf = [&](const auto& matrix, const Cores& cores) {
                std::vector<float> output = randomValues((rows * columns) + 1);
                matrix.multiply(cores, {.values = input.data(), .count = rows, .stride = depth},
                                {.values = output.data(), .count = rows, .stride = columns},
                                {.activation = Activation::Gelu, .addToOutput = true});
                output[columns] /= std::sqrt(static_cast<float>(depth)); // to the size of the others
                return output;
            };
            for (const auto& [kernels, integers] : availableIntegerKernels()) {
                Arena arena;
                const std::vector<float> exact =
                    productOf(packedLayer(weight.data(), bias.data(), depth, columns, *kernels, arena),
                              {.kernels = kernels});
                const IntegerMatrix matrix(weight.data(), bias.data(), depth, columns, {}, *kernels,
                                           integers->linear, arena);
                const std::vector<float> alone = productOf(matrix, {});
                QCOMPARE_LT(largestDifference(alone, exact),
                            (integers->linear.areBytes() ? 0.02 : 0.003) * std::sqrt(depth));
                QCOMPARE(alone.back(), exact.back());
                QCOMPARE(productOf(matrix, {.threads = 3}), alone);
            }
        }
    }

    void samplesAndTwoRoundingsMakeBytesMoreExact()
    {
        constexpr std::int64_t rows = 256;
        constexpr std::int64_t width = 128;
        std::vector<float> input = randomValues(rows * width);
        std::vector<float> weight = randomValues(width * width);
        const std::vector<float> bias(width);
        for (std::int64_t index = 0; index < rows * width; ++index) {
            input[index] += 5;
        }
        // As in a transformer, a channel is huge and its weights are small.
        for (std::int64_t row = 0; row < rows; ++row) {
            input[(row * width) + 3] *= 30;
            weight[((row % width) * width) + 3] /= 5;
        }
        const Rows inputs{.values = input.data(), .count = rows, .stride = width};
        const auto productOf = [&](const auto& matrix, const Kernels* kernels) {
            std::vector<float> output(rows * width);
            matrix.multiply({.kernels = kernels}, inputs,
                            {.values = output.data(), .count = rows, .stride = width});
            return output;
        };
        for (const auto& [kernels, integers] : availableIntegerKernels()) {
            if (!integers->linear.areBytes()) {
                continue;
            }
            Arena arena;
            const std::vector<float> exact =
                productOf(packedLayer(weight.data(), bias.data(), width, width, *kernels, arena), kernels);
            const IntegerMatrix unbalanced(weight.data(), bias.data(), width, width, {}, *kernels,
                                           integers->linear, arena);
            const IntegerMatrix balanced(weight.data(), bias.data(), width, width, {&inputs, 1}, *kernels,
                                         integers->linear, arena);
            const std::vector<float> plain = productOf(unbalanced, kernels);
            QCOMPARE_LT(largestDifference(productOf(balanced, kernels), exact),
                        largestDifference(plain, exact) / 8);

            const auto pooledError = [&](std::int64_t step) {
                std::vector<double> means(width);
                for (std::int64_t index = 0; index < rows * width; ++index) {
                    means[index % width] += (index / width) % step == 0 ? (plain[index] - exact[index]) *
                                                                              static_cast<double>(step) / rows
                                                                        : 0;
                }
                return std::sqrt(std::inner_product(means.begin(), means.end(), means.begin(), 0.0));
            };
            QCOMPARE_LT(pooledError(1), 0.65 * pooledError(2));
        }
    }

    void theIntegersGeluIsClose()
    {
        constexpr std::int64_t columns = 4096;
        const std::vector<float> weight(columns);
        std::vector<float> bias(columns);
        std::ranges::generate(bias, [step = -2048.0F]() mutable { return step++ / 200; });
        for (const auto& [kernels, integers] : availableIntegerKernels()) {
            Arena arena;
            float input = 0;
            std::vector<float> results(columns);
            IntegerMatrix(weight.data(), bias.data(), 1, columns, {}, *kernels, integers->linear, arena)
                .multiply({}, {.values = &input, .count = 1}, {.values = results.data(), .count = 1},
                          {.activation = Activation::Gelu});
            QCOMPARE_LT(largestDifference(results, gelusOf(bias)), 3e-5);
        }
    }

    void attentionInShortsFollowsTheDefinition()
    {
        constexpr std::int64_t width = 64;
        for (const std::int64_t tokens : {1, 10, 50, 64, 257, 281}) {
            std::vector<float> input = randomValues(tokens * 3 * width);
            const Rows rows{.values = input.data(), .count = tokens, .stride = 3 * width};
            // Equal weights on equal values give the largest sum that there can be.
            std::fill_n(rows.row(0), width, 0.0F);
            for (std::int64_t token = 0; token < tokens; ++token) {
                rows.row(token)[2 * width] = 1;
            }
            std::vector<float> expected(tokens * width);
            for (std::int64_t query = 0; query < tokens; ++query) {
                std::vector<float> weights(tokens);
                for (std::int64_t key = 0; key < tokens; ++key) {
                    weights[key] = std::exp(std::inner_product(rows.row(query), rows.row(query) + width,
                                                               rows.row(key) + width, 0.0F));
                }
                const float sum = std::reduce(weights.begin(), weights.end());
                for (std::int64_t index = 0; index < tokens * width; ++index) {
                    expected[(query * width) + (index % width)] +=
                        weights[index / width] / sum * rows.row(index / width)[(2 * width) + (index % width)];
                }
            }
            for (const auto& [kernels, integers] : availableIntegerKernels()) {
                std::vector<float> output(tokens * width);
                attendInShorts(*integers, kernels->panelWidth, rows, width,
                               {.values = output.data(), .count = tokens, .stride = width});
                QCOMPARE_LT(largestDifference(output, expected), 2e-3);
            }
        }
    }

    void aTasksExceptionReachesTheCaller()
    {
        QVERIFY_THROWS_EXCEPTION(std::bad_alloc, (Cores{.threads = 2}.forEachLong(
                                                     4, [](std::int64_t) { throw std::bad_alloc(); })));
    }
};

APN_TEST(TestKernels, QCoreApplication)
#include "test_kernels.moc"
