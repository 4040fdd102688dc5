#include "app/cli/command.h"
#include "app/cli/flags.h"
#include "core/imaging/reading.h"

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
        Report report{.json = {{"series", Json::array()}}};
        for (qsizetype number = 0; const Series& series : seriesOf(*file)) {
            report.json["series"].push_back(
                {{"name", series.name},
                 {"sizes",
                  {{"x", series.x}, {"y", series.y}, {"z", series.z}, {"c", series.c}, {"t", series.t}}},
                 {"channel_names", series.channelNames},
                 {"pixel_size", series.pixelSize ? Json(*series.pixelSize) : Json()}});
            report.lines += seriesLines(series, ++number);
        }
        return report;
    };
}

} // namespace pupil::cli
