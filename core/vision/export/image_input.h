#pragma once

// The start of a whole graph: from an image of any size to what a network sees of it.

#include "core/imaging/framing.h"
#include "core/nn/onnx/onnx_file.h"
#include "core/nn/term.h"

namespace pupil {

/// Whether it reads ordinary images, of 8 bits and with their own colours.
[[nodiscard]] bool canBeWhole(const Exposure& exposure);

/// Along one side of an image: the pixels that are read.
struct Span {
    Term first;
    Term length;
    Term size; ///< Of the network's input.

    /// The share of the length, about its middle, that the input shows.
    [[nodiscard]] Term shownBeside(const Span& other, Resize resize) const;
};

/// In floats: for each of a column of places, the weight of each of so many cells.
[[nodiscard]] Term interpolation(const Term& places, const Term& cells);

class ImageInput {
public:
    ImageInput(Graph& graph, const Exposure& exposure); ///< Throws an Error unless it can be whole.

    [[nodiscard]] static OnnxValue declaration();
    [[nodiscard]] const Term& height() const { return m_height; }
    [[nodiscard]] const Term& width() const { return m_width; }

    /// Tiles down x tiles across x 3 x rows x columns, from 0 to 1. Each `first` is a column of those.
    [[nodiscard]] Term tiles(const Span& down, const Span& across, Resize resize) const;
    /// 1 x 3 x rows x columns, and black beyond the image.
    [[nodiscard]] Term window(const Span& down, const Span& across, Resize resize) const;

private:
    [[nodiscard]] Term resampled(const Term& rows, const Term& columns, const Term& vertical,
                                 const Term& horizontal) const;

    Term m_pixels;
    Term m_height;
    Term m_width;
    std::optional<std::pair<Term, Term>> m_stretch; ///< As LevelStretch: the low level and the span.
};

} // namespace pupil
