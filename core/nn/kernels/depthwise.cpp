// Convolutions of each channel by itself.

#include "core/nn/kernels/finish.h"

#include <array>

namespace pupil::kernels {
namespace {

constexpr int run = 7; ///< Outputs side by side. It divides the widths of the maps of a 224-pixel image.

/// The last few rows of a map, with zeros around them, so that no window has a border to mind.
class PaddedRows {
public:
    /// With a `spread` of 2, zeros stand between the pixels too. `width` is that of the output.
    PaddedRows(const Windows& windows, int64_t spread, int64_t width)
        : m_input(windows.input), m_side(windows.side), m_spread(spread),
          m_rowFloats((piecesOf(width, run) * run * windows.stride + windows.side) * windows.input.channels) {
    }

    [[nodiscard]] int64_t floats() const { return (m_side + 1) * m_rowFloats; }

    void begin(int64_t image, float* room) {
        m_image = image;
        m_room = room;
        std::memset(room, 0, floats() * sizeof(float));
    }

    /// Rows are asked for from the top down, and at most a window's side back.
    const float* row(int64_t y) {
        if (y < 0 || y % m_spread != 0 || y / m_spread >= m_input.maps.height) {
            return m_room + m_side * m_rowFloats;
        }
        float* kept = m_room + y % m_side * m_rowFloats;
        if (y > m_latest) {
            m_latest = y;
            const auto& [maps, channels, values] = m_input;
            const float* from = values + (m_image * maps.height + y / m_spread) * maps.width * channels;
            const int64_t together = m_spread == 1 ? maps.width : 1;
            for (int64_t x = 0; x < maps.width; x += together) {
                std::memcpy(kept + (m_side / 2 + x * m_spread) * channels, from + x * channels,
                            together * channels * sizeof(float));
            }
        }
        return kept;
    }

private:
    Activations m_input;
    int64_t m_side;
    int64_t m_spread;
    int64_t m_rowFloats;
    int64_t m_image = 0;
    int64_t m_latest = -1;
    float* m_room = nullptr;
};

/// Calls `visit(item, the window's rows, their offset, Column)` for each run of the output and each vector of
/// channels.
template <int Side, int Stride>
void forEachRun(const PaddedRows& padded, const Maps& maps, int64_t channels, const auto& visit) {
    const int64_t bands = piecesOf(maps.height, depthwiseBand);
    forEachItem(maps.count * bands, padded.floats(), [=](int64_t item, float* scratch) {
        PaddedRows source = padded;
        source.begin(item / bands, scratch);
        const Range band = pieceOf(maps.height, depthwiseBand, item % bands);
        for (int64_t y = band.first; y < band.first + band.count; ++y) {
            std::array<const float*, Side> rows{};
            for (int i = 0; i < Side; ++i) {
                rows[i] = source.row(y * Stride - Side / 2 + i);
            }
            for (int64_t x = 0; x < maps.width; x += run) {
                const int64_t at = ((item / bands * maps.height + y) * maps.width + x) * channels;
                for (int64_t c = 0; c < channels; c += lanes) {
                    visit(item, rows, x * Stride * channels + c, Column{c, at + c, channels, maps.width - x});
                }
            }
        }
    });
}

/// Calls `use(output, tap, value)` for all that a run reads of one row, each value of which is loaded once.
template <int Side, int Stride>
[[gnu::always_inline]] inline void forEachTap(const float* row, int64_t channels, const auto& use) {
#pragma GCC unroll 19
    for (int x = 0; x < (run - 1) * Stride + Side; ++x, row += channels) {
        const Floats value = load(row);
#pragma GCC unroll 7
        for (int i = 0; i < run; ++i) {
            if (const int tap = x - i * Stride; tap >= 0 && tap < Side) {
                use(i, tap, value);
            }
        }
    }
}

template <int Side, int Stride>
void filterInto(const PaddedRows& padded, const Maps& maps, int64_t channels, const float* filter,
                const Finish& finish, float* output) {
    forEachRun<Side, Stride>(padded, maps, channels,
                             [=](int64_t /*item*/, const auto& rows, int64_t offset, const Column& column) {
                                 std::array<Floats, run> sums{};
                                 const float* taps = filter + column.channel;
#pragma GCC unroll 1
                                 for (const float* row : rows) {
                                     forEachTap<Side, Stride>(
                                         row + offset, channels, [&](int i, int tap, Floats value) {
                                             sums[i] += value * load(taps + tap * channels);
                                         });
                                     taps += Side * channels;
                                 }
                                 storeFinished<run>([&](int i) { return sums[i]; }, finish, column, output);
                             });
}

template <int Side, int Stride>
void addFilterGradient(const Windows& windows, const float* gradient, float* sums) {
    const int64_t channels = windows.input.channels;
    const Maps maps = windows.maps();
    forEachRun<Side, Stride>(
        {windows, 1, maps.width}, maps, channels,
        [=](int64_t item, const auto& rows, int64_t offset, const Column& column) {
            std::array<Floats, run> slopes{};
#pragma GCC unroll 7
            for (int i = 0; i < run; ++i) {
                slopes[i] = i < column.count ? load(gradient + column.at + i * channels) : Floats{};
            }
            float* taps = sums + item * Side * Side * channels + column.channel;
#pragma GCC unroll 1
            for (const float* row : rows) {
                std::array<Floats, Side> own{};
                forEachTap<Side, Stride>(row + offset, channels, [&](int i, int tap, Floats value) {
                    own[tap] += value * slopes[i];
                });
#pragma GCC unroll 7
                for (const Floats& sum : own) {
                    store(taps, load(taps) + sum);
                    taps += channels;
                }
            }
        });
}

/// Calls `function.operator()<side, stride>()`.
void withShape(const Windows& windows, const auto& function) {
    const auto withSide = [&]<int Side> {
        windows.stride == 1 ? function.template operator()<Side, 1>()
                            : function.template operator()<Side, 2>();
    };
    if (windows.side == 3) {
        withSide.template operator()<3>();
    } else if (windows.side == 5) {
        withSide.template operator()<5>();
    } else {
        withSide.template operator()<7>();
    }
}

void filterWindows(const Windows& windows, int64_t spread, const Maps& maps, const float* filter,
                   const Finish& finish, float* output) {
    withShape(windows, [&]<int Side, int Stride> {
        filterInto<Side, Stride>({windows, spread, maps.width}, maps, windows.input.channels, filter, finish,
                                 output);
    });
}

} // namespace

template <>
void Variant<lanes>::depthwise(const Windows& windows, const float* filter, const Finish& finish,
                               float* output) {
    filterWindows(windows, 1, windows.maps(), filter, finish, output);
}

template <>
void Variant<lanes>::depthwiseInputGradient(const Windows& windows, const float* mirrored,
                                            const float* gradient, float* output) {
    filterWindows({.input = {windows.maps(), windows.input.channels, gradient}, .side = windows.side},
                  windows.stride, windows.input.maps, mirrored, {}, output);
}

template <>
void Variant<lanes>::depthwiseFilterGradient(const Windows& windows, const float* gradient, float* sums) {
    withShape(windows,
              [&]<int Side, int Stride> { addFilterGradient<Side, Stride>(windows, gradient, sums); });
}

} // namespace pupil::kernels
