// Checks the kernels of one vector width against plain loops, on seeded shapes. It needs no library, so it
// can be built for another processor and run in an emulator. It prints a checksum of the int8 products, which
// all processors must agree on.

#include "core/nn/kernels/variant.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iostream>
#include <numbers>
#include <numeric>
#include <random>
#include <vector>

using namespace pupil;
using namespace pupil::kernels;

namespace {

using Values = std::vector<float>;
using Sums = std::vector<double>;

constexpr const Kernels& own = tableOf<PUPIL_LANES>;

double activated(double x, Activation activation) {
    switch (activation) {
    case Activation::Relu:
        return std::max(x, 0.0);
    case Activation::HardSwish:
        return x * std::clamp(x / 6 + 0.5, 0.0, 1.0);
    case Activation::Swish:
        return x / (1 + std::exp(-x));
    case Activation::Gelu:
        return x * std::erfc(-x / std::numbers::sqrt2) / 2;
    case Activation::None:
        break;
    }
    return x;
}

/// Calls `use(place of the window, tap, pixel)` for each pixel of each window.
void forEachTap(const Windows& windows, const auto& use) {
    const Maps& in = windows.input.maps;
    const Maps out = windows.maps();
    for (int64_t place = 0; place < out.rows(); ++place) {
        for (int64_t tap = 0; tap < windows.side * windows.side; ++tap) {
            const int64_t y =
                place / out.width % out.height * windows.stride - windows.padding + tap / windows.side;
            const int64_t x = place % out.width * windows.stride - windows.padding + tap % windows.side;
            if (y >= 0 && y < in.height && x >= 0 && x < in.width) {
                use(place, tap, (place / out.width / out.height * in.height + y) * in.width + x);
            }
        }
    }
}

Values summed(const Values& parts, size_t size) {
    Values sums(size);
    for (size_t i = 0; i < parts.size(); ++i) {
        sums[i % size] += parts[i];
    }
    return sums;
}

/// A convolution, or with `isDepthwise` one of each channel alone, and its gradients.
struct Expected {
    Expected(const Windows& windows, int64_t outputs, const Values& weights, const Values& slopes,
             bool isDepthwise = false)
        : output(slopes.size()), ofInput(windows.input.maps.rows() * windows.input.channels),
          ofWeights(weights.size()) {
        const int64_t inputs = windows.input.channels;
        forEachTap(windows, [&](int64_t place, int64_t tap, int64_t pixel) {
            for (int64_t k = 0; k < outputs; ++k) {
                for (int64_t c = isDepthwise ? k : 0; c < (isDepthwise ? k + 1 : inputs); ++c) {
                    const int64_t weight = (isDepthwise ? 0 : k * windows.depth()) + tap * inputs + c;
                    const double value = windows.input.values[pixel * inputs + c];
                    output[place * outputs + k] += value * weights[weight];
                    ofWeights[weight] += value * slopes[place * outputs + k];
                    ofInput[pixel * inputs + c] += double{weights[weight]} * slopes[place * outputs + k];
                }
            }
        });
    }

    Sums output;
    Sums ofInput;
    Sums ofWeights;
};

/// For contiguous tokens.
struct ExpectedAttention {
    ExpectedAttention(const Attention& attention, const Values& slopes)
        : output(slopes.size()), ofQueries(slopes.size()),
          ofKeys(attention.batches * attention.keys.batchStep), ofValues(ofKeys.size()) {
        const auto& [batches, heads, width, queries, keys, values] = attention;
        const auto dot = [&](const auto* a, const float* b) {
            return std::inner_product(a, a + width, b, 0.0);
        };
        const auto add = [&](double* to, double factor, const float* from) {
            std::transform(to, to + width, from, to,
                           [&](double sum, float value) { return sum + factor * value; });
        };
        for (int64_t query = 0; query < std::ssize(slopes); query += width) {
            const auto placeOf = [&](int64_t key) {
                return query / queries.batchStep * keys.batchStep + key * keys.tokenStep +
                       query % queries.tokenStep;
            };
            Sums weights(keys.count);
            for (int64_t key = 0; key < keys.count; ++key) {
                weights[key] =
                    std::exp(dot(queries.first + query, keys.first + placeOf(key)) / std::sqrt(width));
            }
            const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
            for (int64_t key = 0; key < keys.count; ++key) {
                add(&output[query], weights[key] /= total, values.first + placeOf(key));
            }
            const double mean = dot(&output[query], &slopes[query]);
            for (int64_t key = 0; key < keys.count; ++key) {
                const double ofScore = weights[key] *
                                       (dot(values.first + placeOf(key), &slopes[query]) - mean) /
                                       std::sqrt(width);
                add(&ofValues[placeOf(key)], weights[key], &slopes[query]);
                add(&ofKeys[placeOf(key)], ofScore, queries.first + query);
                add(&ofQueries[query], ofScore, keys.first + placeOf(key));
            }
        }
    }

    Sums output;
    Sums ofQueries;
    Sums ofKeys;
    Sums ofValues;
};

class Checks {
public:
    int run() {
        for (m_round = 0; m_round < 12; ++m_round) {
            products();
            winograd();
            depthwise();
            attention();
            norms();
            int8();
        }
        std::cout << m_comparisons << " comparisons, " << m_failures << " failed\nint8 checksum "
                  << m_checksum << '\n';
        return m_failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
    }

private:
    int64_t from(int64_t least, int64_t most) {
        return least + static_cast<int64_t>(m_random() % (most - least + 1));
    }

    /// Multiples of 1/64, so that small sums of their products are exact.
    Values drawn(int64_t count, float size = 1) {
        Values values(count);
        std::ranges::generate(values, [&] { return size * static_cast<float>(from(-64, 64)) / 64; });
        return values;
    }

    void compare(const char* name, const Values& got, const Sums& expected, double tolerance = 2e-5) {
        double error = 0;
        double size = 0;
        for (size_t i = 0; i < expected.size(); ++i) {
            error = std::max(error, std::isfinite(got[i]) ? std::abs(got[i] - expected[i]) : 1e30);
            size = std::max(size, std::abs(expected[i]));
        }
        ++m_comparisons;
        if (error > tolerance * size) {
            ++m_failures;
            std::cout << name << ", round " << m_round << ": off by " << error << " of " << size << '\n';
        }
    }

    /// Has `kernel(finish, output)` end in each way in turn.
    void compareFinished(const char* name, Sums expected, int64_t channels, const auto& kernel,
                         double tolerance = 2e-5) {
        const Values scale = drawn(channels);
        const Values shift = drawn(channels);
        const Values residual = drawn(std::ssize(expected));
        const Finish finish{.scale = m_round % 2 == 0 ? scale.data() : nullptr,
                            .shift = shift.data(),
                            .residual = m_round % 3 == 0 ? residual.data() : nullptr,
                            .activation = static_cast<Activation>(m_round % 5)};
        for (size_t i = 0; i < expected.size(); ++i) {
            expected[i] = activated(expected[i] * (finish.scale != nullptr ? scale[i % channels] : 1) +
                                        shift[i % channels] + (finish.residual != nullptr ? residual[i] : 0),
                                    finish.activation);
        }
        Values output(expected.size());
        kernel(finish, output.data());
        compare(name, output, expected, tolerance);
    }

    void products() {
        const Maps maps{from(1, 3), from(7, 24), from(7, 24)};
        const int64_t side = m_round % 2 == 0 ? 1 : from(2, 7);
        const int64_t inputs = from(1, side == 1 ? 230 : 9);
        const int64_t outputs =
            (16 * from(1, m_round % 4 == 0 ? 14 : 3)) + (m_round % 3 == 0 ? own.lanes : 0);
        const Values input = drawn(maps.rows() * inputs);
        const Windows windows{
            {maps, inputs, input.data()}, side, m_round % 4 == 0 ? 1 : from(1, 3), from(0, side / 2)};
        const Values weights = drawn(outputs * windows.depth());
        const Values slopes = drawn(windows.maps().rows() * outputs);
        const Expected expected(windows, outputs, weights, slopes);
        Values packed(paddedOutputs(outputs) * windows.depth());
        own.packProduct({weights.data(), outputs, windows.depth(), windows.depth(), 1}, packed.data());
        compareFinished("product", expected.output, outputs, [&](const Finish& finish, float* output) {
            own.product(windows, packed.data(), outputs, finish, output);
        });
        Values parts(gradientParts(windows, outputs) * weights.size());
        own.productGradient(windows, slopes.data(), outputs, parts.data());
        compare("product's gradient", summed(parts, weights.size()), expected.ofWeights);
    }

    void winograd() {
        const Maps maps{from(1, 2), from(3, 13), from(3, 13)};
        const int64_t inputs = channelStep * from(1, 2);
        const int64_t outputs = channelStep * from(1, 2);
        const Values input = drawn(maps.rows() * inputs);
        const Values weights = drawn(outputs * 9 * inputs);
        const Values slopes = drawn(maps.rows() * outputs);
        const Expected expected({{maps, inputs, input.data()}, 3, 1, 1}, outputs, weights, slopes);
        const Convolution convolution{maps, inputs, outputs, input.data()};
        Values packed(packedFloats(inputs, outputs));
        own.pack({weights.data(), outputs, inputs, 9 * inputs, 1, 3 * inputs, inputs}, packed.data());
        compareFinished("Winograd", expected.output, outputs, [&](const Finish& finish, float* output) {
            own.convolve(convolution, packed.data(), finish, output);
        });
        Values parts(gradientParts(convolution) * weights.size());
        own.filterGradient(convolution, slopes.data(), parts.data());
        compare("Winograd's gradient", summed(parts, weights.size()), expected.ofWeights);
    }

    void depthwise() {
        const Maps maps{from(1, 3), from(1, 70), from(1, 30)};
        const int64_t channels = own.lanes * from(1, 3);
        const int64_t side = 3 + 2 * (m_round % 3);
        const Values input = drawn(maps.rows() * channels);
        const Windows windows{{maps, channels, input.data()}, side, 1 + m_round % 2, side / 2};
        const Values filter = drawn(windows.depth());
        const Values slopes = drawn(windows.maps().rows() * channels);
        const Expected expected(windows, channels, filter, slopes, true);
        compareFinished("depthwise", expected.output, channels, [&](const Finish& finish, float* output) {
            own.depthwise(windows, filter.data(), finish, output);
        });
        Values mirrored;
        for (auto tap = filter.end(); tap != filter.begin(); tap -= channels) {
            mirrored.insert(mirrored.end(), tap - channels, tap);
        }
        Values ofInput(input.size());
        own.depthwiseInputGradient(windows, mirrored.data(), slopes.data(), ofInput.data());
        compare("depthwise input's gradient", ofInput, expected.ofInput);
        Values parts(maps.count * ((windows.maps().height + depthwiseBand - 1) / depthwiseBand) *
                     filter.size());
        own.depthwiseFilterGradient(windows, slopes.data(), parts.data());
        compare("depthwise filter's gradient", summed(parts, filter.size()), expected.ofWeights);
    }

    void attention() {
        const int64_t width = m_round % 2 == 0 ? 4 * from(1, 6) : channelStep;
        const int64_t heads = from(1, 2);
        const int64_t step = heads * width;
        const int64_t queryCount = from(1, m_round % 4 == 0 ? 400 : 60);
        const int64_t keyCount = from(1, 300);
        const Values queries = drawn(2 * queryCount * step, m_round % 3 == 0 ? 40 : 2);
        const Values keys = drawn(2 * keyCount * step);
        const Values values = drawn(2 * keyCount * step);
        const Values slopes = drawn(std::ssize(queries));
        const auto tokensOf = [&](const Values& all, int64_t count) {
            return Tokens{all.data(), count, count * step, step};
        };
        const Attention attention{2,
                                  heads,
                                  width,
                                  tokensOf(queries, queryCount),
                                  tokensOf(keys, keyCount),
                                  tokensOf(values, keyCount)};
        const ExpectedAttention expected(attention, slopes);
        Values output(queries.size());
        Values logTotals(2 * heads * queryCount);
        own.attend(attention, output.data(), logTotals.data());
        compare("attention", output, expected.output);
        if (width == channelStep) {
            Values ofQueries(queries.size());
            Values ofKeys(keys.size());
            Values ofValues(keys.size());
            own.attentionGradient(attention, {output.data(), logTotals.data(), slopes.data(),
                                              ofQueries.data(), ofKeys.data(), ofValues.data()});
            compare("queries' gradient", ofQueries, expected.ofQueries);
            compare("keys' gradient", ofKeys, expected.ofKeys);
            compare("values' gradient", ofValues, expected.ofValues);
        }
    }

    void norms() {
        const Maps maps{2, from(1, 25), from(1, 25)};
        const int64_t channels = own.lanes * from(1, 3);
        const Values values = drawn(maps.rows() * channels, 8);
        const Activations input{maps, channels, values.data()};
        compareFinished("finish", {values.begin(), values.end()}, channels,
                        [&](const Finish& finish, float* output) { own.finish(input, finish, output); });

        const Values ones(channels, 1);
        const Values shift(channels, 1.F / 16); // off the kinks
        const Values slopes = drawn(std::ssize(values));
        const Gradient gradient{.values = slopes.data(),
                                .finish = {.scale = ones.data(),
                                           .shift = shift.data(),
                                           .activation = static_cast<Activation>(m_round % 4)}};
        Sums moments(2 * channels);
        Sums blended(values.size());
        for (size_t i = 0; i < values.size(); ++i) {
            const auto at = [&](double offset) {
                return activated(double{values[i]} + shift[0] + offset, gradient.finish.activation);
            };
            const double slope = slopes[i] * (at(1e-4) - at(-1e-4)) / 2e-4;
            moments[i % channels] += slope;
            moments[channels + i % channels] += slope * (values[i] - 1);
            blended[i] = slope + values[i] * shift[0] + 1;
        }
        Values parts((maps.rows() + rowsPerSum - 1) / rowsPerSum * moments.size());
        own.moments(input, ones.data(), gradient, parts.data());
        compare("moments", summed(parts, moments.size()), moments);
        Values output(values.size());
        own.blend(input, gradient, {ones.data(), shift.data(), ones.data()}, output.data(), nullptr);
        compare("blend", output, blended);
    }

    /// Its draws do not depend on the lanes.
    void int8() {
        m_random.seed(m_round);
        const int64_t depth = 64 * from(1, 12);
        const int64_t outputs = channelStep * from(1, 3);
        const Maps maps{1, from(1, 70), 1};
        Values input = drawn(maps.rows() * depth);
        for (int64_t row = 0; row < maps.rows(); ++row) {
            input[row * depth + 5] = 40; // as a transformer has them
        }
        Values weights = drawn(outputs * depth, 1.F / 8);
        std::copy_n(input.begin(), depth, weights.begin()); // the largest sums that there can be
        const Values balance(depth, 1);
        Values packed(packedInt8Floats(outputs, depth));
        own.packInt8({weights.data(), outputs, depth, depth, 1}, balance.data(), packed.data());
        const Activations rows{maps, depth, input.data()};
        Values plain(maps.rows() * outputs);
        own.productInt8(rows, packed.data(), outputs, Dots::Plain, {}, plain.data());
        Sums expected = Expected({rows}, outputs, weights, plain).output;
        compare("int8 at its limit", plain, expected, 0.01);
        for (const float value : plain) {
            m_checksum = 31 * m_checksum + std::bit_cast<uint32_t>(value);
        }
        compareFinished("int8's finish", {plain.begin(), plain.end()}, outputs,
                        [&](const Finish& finish, float* output) {
                            own.productInt8(rows, packed.data(), outputs, Dots::Plain, finish, output);
                        });
        for (size_t i = 0; i < plain.size(); i += outputs) {
            plain[i] = 0;
            expected[i] = 0;
        }
        compare("int8", plain, expected, 0.04);
    }

    std::mt19937 m_random{1}; // NOLINT(bugprone-random-generator-seed)
    int m_round = 0;
    int m_comparisons = 0;
    int m_failures = 0;
    uint32_t m_checksum = 0;
};

} // namespace

int64_t pupil::kernels::threadCount() {
    return 3;
}

/// Backwards, and with scratch that spoils whatever reads it unwritten.
void pupil::kernels::share(int64_t items, int64_t scratchFloats, Work work, const void* context) {
    for (int64_t item = items; item-- > 0;) {
        work(context, item, Values(scratchFloats, NAN).data());
    }
}

int main() {
#if PUPIL_LANES > 4 && !defined(_MSC_VER)
    if (PUPIL_LANES == 8 ? __builtin_cpu_supports("avx2") == 0 : __builtin_cpu_supports("avx512bw") == 0) {
        std::cout << "Skipped: this processor lacks the instructions.\n";
        return 77;
    }
#endif
    return Checks().run();
}
