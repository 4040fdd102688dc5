#include "app/cli/command.h"
#include "app/cli/data_flags.h"
#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"
#include "core/base/files.h"
#include "core/imaging/decode.h"
#include "core/labels/masks/mask_export.h"
#include "core/output/output_kind.h"
#include "core/vision/outliner.h"

namespace pupil::cli {
namespace {

QList<double> coordinatesIn(const QString& text, const QString& form) {
    QList<double> numbers;
    bool areNumbers = text.count(u',') == form.count(u',');
    for (const QString& part : text.split(u',')) {
        bool isNumber = false;
        areNumbers = std::isfinite(numbers.emplace_back(part.toDouble(&isNumber))) && isNumber && areNumbers;
    }
    return areNumbers
               ? numbers
               : throw Error(fill(tr("\"%1\" is no place."), text), fill(tr("Give %1, in pixels."), form));
}

QList<QPointF> placesIn(const QStringList& texts) {
    QList<QPointF> places;
    for (const QString& text : texts) {
        const QList<double> numbers = coordinatesIn(text, "X,Y");
        places.emplace_back(numbers[0], numbers[1]);
    }
    return places;
}

} // namespace

Action outlineCommand(CLI::App& app) {
    struct Flags {
        QString image;
        QString out;
        QStringList inside;
        QStringList outside;
        QString box;
        DataOptions pixels;
    };
    const auto flags = std::make_shared<Flags>();
    addText(app, "IMAGE", flags->image, "An image")->required();
    addText(app, "--out", flags->out, "The PNG to write, with 255 on the object and 0 elsewhere")->required();
    addTexts(app, "--point", flags->inside, "X,Y, a pixel of the object; it may repeat")
        ->allow_extra_args(false);
    addTexts(app, "--not-point", flags->outside, "X,Y, a pixel that is not of it; it may repeat")
        ->allow_extra_args(false);
    addText(app, "--box", flags->box, "LEFT,TOP,WIDTH,HEIGHT, a box around it");
    addPixelFlags(app, flags->pixels);

    return [flags](Console& console) -> Summary {
        if (!flags->out.endsWith(u".png", Qt::CaseInsensitive)) {
            throw Error(tr("A mask is written as a PNG."), tr("End its name with .png."),
                        Error::Kind::Unsupported)
                .about(flags->out);
        }
        OutlinePrompt prompt{.inside = placesIn(flags->inside), .outside = placesIn(flags->outside)};
        if (!flags->box.isEmpty()) {
            const QList<double> numbers = coordinatesIn(flags->box, "LEFT,TOP,WIDTH,HEIGHT");
            prompt.box = {numbers[0], numbers[1], numbers[2], numbers[3]};
        }
        Exposure exposure = flags->pixels.over({}).exposure;
        const Image image = surveyImage(flags->image, 256, exposure.stack);
        if (const auto span = image.depth.spanFor(exposure);
            !exposure.range && image.depth.isDeep() && span && span->high > span->low) {
            exposure.setRanges({{.low = span->low, .high = span->high}});
        }
        const Box object = boxAround(Outliner().outline(flags->image, exposure, prompt, console.job()), 0);
        writeFile(flags->out,
                  withMark(maskFileOf({object}, image.fullSize, {{.number = 255}}), OutputKind::Mask));
        return {.json = {{"out", flags->out}, {"area", areaOf(object.mask)}, {"box", toJson(object.area)}},
                .lines = {fill(tr("Wrote %1. The object has %2 pixels."), flags->out, areaOf(object.mask))}};
    };
}

} // namespace pupil::cli
