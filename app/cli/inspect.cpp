#include "app/cli/command.h"
#include "core/imaging/decode.h"

namespace pupil::cli {
namespace {

QStringList seriesLines(const Series& series, qsizetype number) {
    QStringList lines{series.name.isEmpty() ? fill(tr("Series %1"), number)
                                            : fill(tr("Series %1: %2"), number, series.name),
                      fill(tr("  %1 x %2 pixels; slices: %3, channels: %4, time points: %5"), series.x,
                           series.y, series.z, series.c, series.t)};
    if (!series.channelNames.isEmpty()) {
        lines << fill(tr("  Channels: %1"), series.channelNames.join(", "));
    }
    if (series.pixelSize) {
        lines << fill(tr("  Pixel size: %1 micrometres"), QString::number(*series.pixelSize));
    }
    return lines;
}

} // namespace

Action inspectCommand(CLI::App& app) {
    const auto file = std::make_shared<QString>();
    addText(app, "FILE", *file, "An image, a stack, a slide or a DICOM file")->required();

    return [file](Console& /*console*/) {
        QJsonArray json;
        QStringList lines;
        for (const Series& series : seriesOf(*file)) {
            json << QJsonObject{
                {"name", series.name},
                {"sizes",
                 QJsonObject{
                     {"x", series.x}, {"y", series.y}, {"z", series.z}, {"c", series.c}, {"t", series.t}}},
                {"channel_names", arrayOf(series.channelNames)},
                {"pixel_size", orNull(series.pixelSize)}};
            lines += seriesLines(series, json.size());
        }
        return Summary{.json = {{"series", json}}, .lines = lines};
    };
}

} // namespace pupil::cli
