#include "core/labels/boxes/box_export.h"

#include "core/annotations/box_writers.h"
#include "core/annotations/masks.h"
#include "core/base/file_names.h"
#include "core/base/files.h"
#include "core/base/new_folder.h"
#include "core/imaging/decode.h"

#include <QDir>

namespace pupil {
namespace {

/// As both YOLO and VOC have it.
QString shortKeyOf(Split split) {
    return split == Split::Valid ? "val" : keyOf(splitChoices, split);
}

class BoxFolder {
public:
    BoxFolder(const Dataset& dataset, const QString& path) : m_dataset(dataset), m_folder(path) {}

    /// Returns the name that the copy has got. It differs from all others' in more than its extension.
    QString copy(const Item& item, const QString& folder) {
        const QFileInfo file(item.path);
        const QString stem = m_names.claim(portableName(file.completeBaseName() + item.part), false);
        const QString name = stem + u'.' + (item.part.isEmpty() ? file.suffix() : "png");
        if (item.part.isEmpty()) {
            copyFile(m_dataset.fileOf(item), m_folder.filePath(folder + name));
        } else {
            write(folder + name,
                  encodeImage(decodeImage(m_dataset.fileOf(item), 0, m_dataset.exposure).pixels, ".png"));
        }
        return name;
    }

    void write(const QString& name, const QByteArray& bytes) const {
        makeFolder(QFileInfo(m_folder.filePath(name)).path());
        writeFile(m_folder.filePath(name), bytes);
    }

private:
    const Dataset& m_dataset;
    QDir m_folder;
    UniqueNames m_names;
};

void writeBoxFolder(const Dataset& dataset, BoxFormat format, const QString& path, Job& job) {
    const QStringList classes = dataset.classNames();
    BoxFolder folder(dataset, path);
    QMap<QString, QByteArray> lists;
    for (qsizetype done = 0; const Item& item : dataset.items) {
        job.report(tr("Copying images"), done++, dataset.items.size());
        const QString split = shortKeyOf(item.split);
        const QString name =
            folder.copy(item, format == BoxFormat::Yolo ? "images/" + split + u'/' : QString("JPEGImages/"));
        const QString stem = name.section(u'.', 0, -2);
        const BoxedImage image{.name = name, .size = item.size, .boxes = item.boxes};
        if (format == BoxFormat::Yolo) {
            folder.write(fill("labels/%1/%2.txt", split, stem), yoloText(image));
        } else {
            folder.write(fill("Annotations/%1.xml", stem), vocText(image, classes));
        }
        lists[split] += stem.toUtf8() + '\n';
    }
    YoloDescription description;
    for (const auto& [split, names] : lists.asKeyValueRange()) {
        description.splits[split] = {"images/" + split};
        if (format == BoxFormat::Voc) {
            folder.write(fill("ImageSets/Main/%1.txt", split), names);
        }
    }
    for (const QString& name : classes) {
        description.names.insert(static_cast<int>(description.names.size()), name);
    }
    if (format == BoxFormat::Yolo) {
        folder.write("data.yaml", yoloDescriptionText(description));
    }
}

} // namespace

Summary exportBoxes(const Dataset& dataset, BoxFormat format, const QString& path, Job& job) {
    Dataset annotated = dataset;
    annotated.items.removeIf([](const Item& item) { return !item.isUsed(); });
    if (!dataset.hasPlaces() || annotated.items.isEmpty()) {
        throw Error(dataset.hasMasks() ? tr("No image has masks.") : tr("No image has boxes."),
                    tr("Draw some, or export the labels of whole images as a table."), Error::Kind::Missing)
            .about(dataset.root);
    }
    for (Item& item : format == BoxFormat::Coco ? std::span<Item>() : std::span(annotated.items)) {
        item.boxes.removeIf([&](const Box& box) {
            return !box.mask.isEmpty() && isBackground(dataset.classes[box.label].name);
        });
    }
    QList<BoxedImage> images;
    QStringList splits;
    qsizetype boxes = 0;
    qsizetype lost = 0;
    for (const Item& item : std::as_const(annotated.items)) {
        images.append({.name = item.name(), .size = item.size, .boxes = item.boxes});
        splits << keyOf(splitChoices, item.split);
        boxes += item.boxes.size();
        lost += format == BoxFormat::Yolo ? std::ranges::count_if(item.boxes, &Box::isCrowd) : 0;
    }
    if (format == BoxFormat::Coco) {
        writeFile(path, cocoText(images, dataset.classNames(), BoxScores::Omitted, splits));
    } else {
        fillNewFolder(path, {dataset.root}, [&] { writeBoxFolder(annotated, format, path, job); });
    }
    return {.json = {{"images", images.size()}, {"boxes", boxes - lost}},
            .lines = {fill(tr("Wrote %1 boxes of %2 images to %3"), boxes - lost, images.size(), path)},
            .warnings = QStringList(
                lost > 0 ? 1 : 0,
                fill(tr("Boxes around crowds, left out because YOLO has none: %1. COCO and VOC keep them."),
                     lost))};
}

} // namespace pupil
