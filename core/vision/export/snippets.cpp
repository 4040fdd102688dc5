#include "core/vision/export/snippets.h"

#include "core/base/json_lists.h"
#include "core/imaging/channels.h"
#include "core/report/render.h"

#include <QFileInfo>

namespace pupil {
namespace {

/// Any text as a string that Python and C++ both read back as it is.
QString literal(const QString& text) {
    QString escaped;
    for (const QChar c : text) {
        if (c == u'"' || c == u'\\') {
            escaped += u'\\';
        }
        escaped += c < u' ' ? QString("\\%1").arg(int{c.unicode()}, 3, 8, u'0') : QString(c);
    }
    return u'"' + escaped + u'"';
}

QString exactly(double number) {
    return QString::number(number, 'g', 12);
}

/// Null for images that are read as photographs are.
QJsonValue levelsOf(const Exposure& exposure) {
    if (!exposure.range && exposure.channels.isEmpty() && exposure.stack == StackView()) {
        return {};
    }
    QStringList lows;
    QStringList highs;
    for (const auto& [low, high] : Depth{.bits = 16, .full = 65535}.rangesFor(exposure)) {
        lows << exactly(low);
        highs << exactly(high);
    }
    return QJsonObject{{"channels", toJsonArray(exposure.channels)},
                       {"lows", lows.join(", ")},
                       {"highs", highs.join(", ")},
                       {"unscaled_size", exposure.scalesBytes ? 0 : 1}, // in bytes, of a value
                       {"floats", exposure.range.has_value()},
                       {"series", exposure.stack.series},
                       {"t", std::max(0, exposure.stack.t)},
                       {"z", exposure.stack.z}};
}

/// Left, top, width and height in an image of w x h, once they are cut to whole numbers.
QString regionNumbers(const QRectF& region) {
    if (isInPixels(region)) {
        return regionText(region).replace(u',', ", ");
    }
    return fill("int(%1 * w + .5), int(%2 * h + .5), int(%3 * w + .5), int(%4 * h + .5)", exactly(region.x()),
                exactly(region.y()), exactly(region.width()), exactly(region.height()));
}

/// Null for a model of one backbone.
QJsonValue membersOf(const ModelCard& card) {
    QJsonArray members;
    for (const Member& member : card.ensemble) {
        const Backbone& backbone = backboneNamed(member.backbone);
        members << fill(R"("%1", ["%2"], (%3, %4), %5)", backbone.timmName, member.mapNames().join(R"(", ")"),
                        member.inputSide(card.framing.rows()), member.inputSide(card.framing.size),
                        backbone.patch);
    }
    return members.isEmpty() ? QJsonValue() : members;
}

QJsonObject policyValues(const ModelCard& card) {
    QStringList marks(card.classes.size(), "0");
    for (const int label : card.policy.watched) {
        marks[label] = "1";
    }
    return {{"watched", marks.join(", ")},
            {"threshold", QString::number(card.policy.hasGoal() ? card.policy.threshold : 2, 'g', 17)},
            {"unsure_below", QString::number(card.policy.unsureBelow)},
            {"unsure", literal(unsureLabel)}};
}

/// What every program needs to read an image and to give its answer. Both languages resize step for step as
/// Pipeline and shrink() do: any simpler way changes more than one answer in a hundred.
QJsonObject snippetValues(const ModelCard& card, const QString& path, std::optional<int> batchSize = {}) {
    const Framing& framing = card.framing;
    QStringList classes;
    std::ranges::transform(card.classes, std::back_inserter(classes), literal);
    const QJsonValue extreme = framing.resize == Resize::Crop ? "min" : "max"; // as in shownPart()
    return {{"path", literal(QFileInfo(path).absoluteFilePath())},
            {"batch", batchSize.value_or(1)},
            {"width", framing.size},
            {"height", framing.rows()},
            {"resize", keyOf(resizeChoices, framing.resize)},
            {"extreme", framing.resize == Resize::Squish ? QJsonValue() : extreme},
            {"border", framing.resize == Resize::Pad ? "BORDER_CONSTANT" : "BORDER_REFLECT"},
            {"planes", framing.exposure.planes()},
            {"levels", levelsOf(framing.exposure)},
            {"literal", framing.exposure.isLiteral},
            {"draft", framing.needsAllPixels() ? 0 : (3 * std::max(framing.size, framing.rows()) + 1) / 2},
            {"region", framing.region.isNull() ? QJsonValue() : regionNumbers(framing.region)},
            {"tile_width", framing.tile},
            {"tile_height", framing.tileHeight()},
            {"classes", classes.join(", ")},
            {"numeric", card.scale.has_value()},
            {"threshold", card.threshold ? QString::number(*card.threshold) : QJsonValue()},
            {"policy", card.policy.isSet() ? policyValues(card) : QJsonValue()}};
}

} // namespace

QString pythonForOnnx(const ModelCard& card, const QString& path, std::optional<int> batchSize) {
    return render("onnx.py.inja", snippetValues(card, path, batchSize));
}

QString pythonForWhole(const ModelCard& card, const QString& path) {
    return render("whole.py.inja", snippetValues(card, path));
}

QString cppForOnnx(const ModelCard& card, const QString& path, std::optional<int> batchSize) {
    return render("onnx.cpp.inja", snippetValues(card, path, batchSize));
}

QString pythonForWeights(const ModelCard& card, const QString& path) {
    const Backbone& backbone = backboneNamed(card.backbone);
    const Framing& framing = card.framing;
    const bool concatenates = backbone.isPlain && card.head == Head::ConcatPool;
    const int passes = framing.exposure.passes();
    const auto padded = [patch = backbone.patch](int side) { return (side + patch - 1) / patch * patch; };
    const cv::Mat_<float> mix = mixOf(framing.exposure);
    QStringList numbers;
    for (const float number : mix) {
        numbers << QString::number(number, 'g', 9);
    }
    QJsonObject values = snippetValues(card, path);
    values["timm_name"] = QString(backbone.timmName);
    values["concatenates"] = concatenates;
    values["deep_head"] = card.head == Head::ConcatPool;
    values["padded_size"] =
        backbone.patch > 0 ? fill("%1, %2", padded(framing.rows()), padded(framing.size)) : QJsonValue();
    values["passes"] = passes;
    values["features"] = (passes > 1 ? fill("%1 * ", passes) : QString()) +
                         (concatenates ? "2 * model.num_features" : "model.get_classifier().in_features");
    values["mix"] = numbers.join(", ");
    values["mix_rows"] = mix.rows;
    values["members"] = membersOf(card);
    return render("timm.py.inja", values);
}

} // namespace pupil
