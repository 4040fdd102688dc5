#include "core/labels/masks/mask_export.h"

#include "core/annotations/masks.h"
#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/base/new_folder.h"
#include "core/imaging/mask_file.h"
#include "core/imaging/stack_part.h"

#include <QDir>

namespace pupil {
namespace {

constexpr int highestByte = 255;
constexpr int highestWord = 65'535;

bool goesByColour(const QList<MaskValue>& values) {
    return std::ranges::any_of(values, [](const MaskValue& value) { return value.number < 0; });
}

QByteArray classLines(const QStringList& classes, const QList<MaskValue>& values) {
    QStringList lines(std::ranges::max(values, {}, &MaskValue::number).number + 1);
    for (qsizetype i = 0; i < classes.size(); ++i) {
        lines[values[i].number] = classes[i];
    }
    return lines.join(u'\n').toUtf8() + '\n';
}

} // namespace

QList<MaskValue> maskValuesOf(const Dataset& dataset) {
    QList<MaskValue> values(dataset.classes.size());
    for (const Item& item : dataset.items) {
        for (const Box& box : item.boxes) {
            values[box.label] = values[box.label] == MaskValue() ? box.mask.value : values[box.label];
        }
    }
    const auto isTaken = [&](int number) {
        return std::ranges::contains(values, number, &MaskValue::number);
    };
    for (qsizetype i = 0; i < values.size(); ++i) { // palettes may differ from file to file
        values[i].number =
            std::ranges::count(values, values[i].number, &MaskValue::number) > 1 ? -1 : values[i].number;
    }
    for (qsizetype i = 0; i < values.size(); ++i) {
        int number = isBackground(dataset.classes[i].name) ? 0 : 1;
        while (isTaken(number)) {
            ++number;
        }
        values[i] = values[i] == MaskValue() ? MaskValue{.number = number} : values[i];
    }
    return values;
}

QByteArray maskFileOf(const QList<Box>& boxes, QSize image, const QList<MaskValue>& values, int rest) {
    if (values.isEmpty() && boxes.size() >= highestWord) {
        throw Error(fill(tr("It has %1 objects, and a mask can number %2."), boxes.size(), highestWord - 1),
                    tr("Save them as COCO JSON, or cut the image up."), Error::Kind::OverLimit);
    }
    MaskFile file{.areColours = goesByColour(values)};
    const auto colourOf = [](const MaskValue& value) {
        return value.colour >= 0 ? value.colour : std::min(value.number, highestByte) * 0x010101;
    };
    const bool isDeep =
        values.isEmpty() || std::ranges::max(values, {}, &MaskValue::number).number > highestByte;
    if (!file.areColours && !isDeep && std::ranges::max(values, {}, &MaskValue::colour).colour >= 0) {
        file.palette.fill(0xffffff, highestByte + 1);
        std::ranges::for_each(values,
                              [&](const MaskValue& value) { file.palette[value.number] = colourOf(value); });
    }
    const int numbers = isDeep ? CV_16U : CV_8U;
    file.values = cv::Mat(image.height(), image.width(), file.areColours ? CV_32S : numbers,
                          cv::Scalar(file.areColours ? colourOf({.number = rest}) : rest));
    for (int count = 0; const Box& box : boxes) {
        const MaskValue value = values.value(box.label, {.number = box.label < 0 ? 0 : count + 1});
        count += box.label < 0 ? 0 : 1;
        paint(file.values, QRect({}, image), box.mask, file.areColours ? colourOf(value) : value.number);
    }
    return encodeMask(file);
}

QString maskNameOf(const QString& image) {
    const QString file = withoutPart(image);
    const qsizetype extension = QFileInfo(file).suffix().size();
    return portablePath(file.chopped(extension > 0 ? extension + 1 : 0) + image.sliced(file.size())) + ".png";
}

Summary exportMasks(const Dataset& dataset, const QString& path, Job& job) {
    QList<Item> items = dataset.items;
    items.removeIf([](const Item& item) { return !item.isUsed(); });
    if (!dataset.hasMasks() || items.isEmpty()) {
        throw Error(tr("No image has masks."), tr("Paint some."), Error::Kind::Missing).about(dataset.root);
    }
    const bool hasObjects = dataset.annotated == AnnotationKind::Instances;
    for (Item& item : hasObjects ? std::span(items) : std::span<Item>()) {
        for (Box& box : item.boxes) {
            box.label = isBackground(dataset.classes[box.label].name) ? -1 : box.label;
        }
        item.boxes.removeIf([](const Box& box) { return box.isCrowd && box.label >= 0; });
    }
    const bool isPartial = std::ranges::any_of(
        items, [](const Item& item) { return !unknownIn(item.boxes, item.size).isEmpty(); });
    const int unknown = hasObjects ? highestWord : highestByte;
    QList<MaskValue> values = hasObjects ? QList<MaskValue>() : maskValuesOf(dataset);
    if (isPartial && std::ranges::contains(values, unknown, &MaskValue::number)) {
        values = maskValuesOf({.classes = dataset.classes});
    }
    fillNewFolder(path, {dataset.root}, [&] {
        UniqueNames names;
        for (qsizetype done = 0; const Item& item : std::as_const(items)) {
            job.report(tr("Writing the masks"), done++, items.size());
            const QString file = QDir(path).filePath(names.claim(maskNameOf(item.name())));
            makeFolder(QFileInfo(file).path());
            writeFile(file, maskFileOf(item.boxes, item.size, values, unknown));
        }
        if (!hasObjects && !goesByColour(values)) {
            writeFile(QDir(path).filePath("classes.txt"), classLines(dataset.classNames(), values));
        }
    });
    return {.json = {{"images", items.size()}, {"ignore_value", isPartial ? unknown : QJsonValue()}},
            .lines = {fill(tr("Wrote %1 masks to %2"), items.size(), path)},
            .warnings = QStringList(isPartial ? 1 : 0,
                                    fill(tr("Pixels that are unknown have the value %1."), unknown))};
}

} // namespace pupil
