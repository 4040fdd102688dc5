// Resizing is linear along each axis, so it is a product with a matrix, which the graph works out from the
// image's size. The steps are those of shrink() and Pipeline::apply(): ONNX's own Resize would change more
// than one answer in a hundred.

#include "core/vision/export/image_input.h"

#include <numbers>

namespace pupil {
namespace {

using enum Graph::Type;

Term inFloats(const Term& value, const char* operation) {
    return value.as(Float).through(operation).as(Double);
}

/// `to` x `from`: the share of each old pixel in each new one.
Term averaging(const Term& from, const Term& to) {
    const Term ratio = from / to;
    const Term starts = to.counted().column() * ratio;
    const Term pixels = from.counted();
    return ((starts + ratio).atMost(pixels + 1) - starts.atLeast(pixels)).atLeast(0) / ratio;
}

/// `length` x `length`, with the image mirrored beyond its ends.
Term blurring(const Term& length, const Term& ratio) {
    const Term variance = ((ratio * ratio - 1) / 12).atLeast(1e-6);
    const Term reach = (inFloats(variance, "Sqrt") * 2.5).ceiling();
    const auto bell = [&](const Term& distance) {
        const Term square = distance * distance;
        return inFloats((square / variance * -0.5).atLeast(-50), "Exp") * square.isBelow(reach * reach + 0.5);
    };
    const Term from = length.counted();
    const Term to = from.column();
    const Term last = length - 1;
    const Term weights =
        bell(to - from) + bell(to + from) * from.atMost(1) + bell(last * 2 - to - from) * from.isBelow(last);
    return weights / weights.sumsOfRows();
}

/// `size` x `length`, in floats.
Term resampling(const Span& span, const Span& other, Resize resize) {
    const auto& [first, length, size] = span;
    const Term shown = span.shownBeside(other, resize);
    const Term to = inFloats(size / shown, "Round").atLeast(1).atMost(length);
    const Term halvings = (inFloats((length + 0.5) / to, "Log") / std::numbers::ln2 - 1).floor().atLeast(0);
    const Term halved = ((length + 0.5) / inFloats(halvings * std::numbers::ln2, "Exp")).floor();

    Term places = (size.counted().column() - (size - 1) / 2) * (to * shown / size) + (to - 1) / 2;
    places = resize == Resize::Pad ? places : places.atLeast(0).atMost(to - 1);
    const Term shrinking = averaging(halved, to).as(Float).times(blurring(halved, halved / to).as(Float));
    const Term spread = shrinking.at((length.counted() + 0.5) * (halved / length), 1);
    return interpolation(places, to).times(spread / spread.sumsOfRows());
}

/// As stretchOf(). Each quantile is found a bit at a time.
std::pair<Term, Term> stretchIn(const Term& pixels, const Term& height, const Term& width) {
    Graph& graph = pixels.graph();
    const Term step = (height * width / (1 << 20)).floor() + 1;
    const Term levels = pixels.at((height / step).ceiling().counted() * step).shaped({-1}).as(Float);
    const Term places =
        Term(graph, graph.doubles({4, 1}, {0.01, 0.25, 0.998, 0.99995})) * (levels.lengthAlong(0) - 1);
    Term found = places * 0;
    for (int bit = 128; bit > 0; bit /= 2) {
        const Term darker = levels.through("Less", {(found + bit).as(Float).name()}).as(Float).sumsOfRows();
        found = found + places.reaches(darker.as(Double)) * bit;
    }
    const Term ground = found.sliced(0, 0, 1);
    const auto above = [&](int i) { return found.sliced(0, i, i + 1) - ground; };
    const Term span = above(2).atLeast(above(3) / 2).atLeast(above(1) * 12).atLeast(32).atMost(255);
    return {ground.atMost(span * -1 + 255), span};
}

} // namespace

bool canBeWhole(const Exposure& exposure) {
    return !exposure.range && exposure.channels.isEmpty() && exposure.stack == StackView();
}

Term interpolation(const Term& places, const Term& cells) {
    return ((places - cells.counted()).through("Abs") * -1 + 1).atLeast(0).as(Float);
}

Term Span::shownBeside(const Span& other, Resize resize) const {
    const Term ratio = other.length / other.size / (length / size);
    if (resize == Resize::Squish) {
        return ratio.number(1);
    }
    return resize == Resize::Crop ? ratio.atMost(1) : ratio.atLeast(1);
}

ImageInput::ImageInput(Graph& graph, const Exposure& exposure)
    : m_pixels(graph, declaration().name), m_height(m_pixels.lengthAlong(0)),
      m_width(m_pixels.lengthAlong(1)) {
    if (!canBeWhole(exposure)) {
        throw Error(
            tr("A whole graph takes 8-bit RGB, and this model reads more bits, chosen channels or stacks."),
            tr("Export a plain ONNX file. The Python that comes with it reads such images."),
            Error::Kind::Unsupported);
    }
    if (exposure.stretches) {
        m_stretch = stretchIn(m_pixels, m_height, m_width);
    }
}

OnnxValue ImageInput::declaration() {
    return {.name = "image", .type = Byte, .shape = {"height", "width", 3}};
}

Term ImageInput::resampled(const Term& rows, const Term& columns, const Term& vertical,
                           const Term& horizontal) const {
    Term tiles = m_pixels.at(rows)
                     .at(columns, 2)
                     .through("Transpose", {}, {{"perm", Graph::Numbers{0, 2, 4, 1, 3}}})
                     .as(Float);
    const Term white = tiles.number(255).as(Float);
    if (m_stretch) {
        tiles = ((tiles - m_stretch->first.as(Float)) * (white / m_stretch->second.as(Float)))
                    .through("Round")
                    .through("Relu")
                    .atMost(white);
    }
    return vertical.times(tiles).times(horizontal.through("Transpose")).through("Round") / white;
}

Term ImageInput::tiles(const Span& down, const Span& across, Resize resize) const {
    return resampled(down.first + down.length.counted(), across.first + across.length.counted(),
                     resampling(down, across, resize), resampling(across, down, resize));
}

Term ImageInput::window(const Span& down, const Span& across, Resize resize) const {
    const auto read = [resize](const Span& span, const Span& other, const Term& side) {
        const Term wanted = (span.first + span.length.counted()).shaped({1, -1});
        const Term pixels = wanted.atLeast(0).atMost(side - 1);
        return std::pair(pixels, resampling(span, other, resize) * pixels.equals(wanted).as(Float));
    };
    const auto [rows, vertical] = read(down, across, m_height);
    const auto [columns, horizontal] = read(across, down, m_width);
    return resampled(rows, columns, vertical, horizontal).through("Squeeze", {rows.graph().wholes({0})});
}

} // namespace pupil
