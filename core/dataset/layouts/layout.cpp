#include "core/dataset/layouts/layout.h"

#include "core/dataset/normal_class.h"

namespace pupil {
namespace {

QString counted(qsizetype count, const QString& one, const QString& several) {
    return fill("%1 %2", count, count == 1 ? one : several);
}

QString imagesText(qsizetype count) {
    return counted(count, tr("image"), tr("images"));
}

qsizetype imagesAtHand(const Dataset& dataset) {
    return std::ranges::count_if(dataset.items, &Item::isAtHand);
}

qsizetype classesInUse(const Dataset& dataset) {
    return std::ranges::count_if(dataset.classes, [](const ClassInfo& info) { return info.total() > 0; });
}

bool labelsWholeImages(const Dataset& dataset) {
    return !dataset.hasPlaces() && classesInUse(dataset) > 1;
}

std::optional<Layout> asBoxes(const Dataset& dataset) {
    if (dataset.annotated != AnnotationKind::Boxes) {
        return {};
    }
    qsizetype boxes = 0;
    bool areFromFiles = false;
    for (const Item& item : dataset.items) {
        boxes += item.isUsed() ? item.boxes.size() : 0;
        areFromFiles = areFromFiles || item.origin == Origin::LabelFile;
    }
    const Shapes& shapes = dataset.annotations.shapes;
    const bool hasFormat = areFromFiles && !shapes.format.isEmpty();
    const QString content =
        dataset.total() == 0
            ? fill(tr("%1 with no boxes yet"), imagesText(imagesAtHand(dataset)))
            : fill(tr("%1 with %2"), imagesText(dataset.total()), counted(boxes, tr("box"), tr("boxes")));
    return Layout{.name = hasFormat ? shapes.format : "project",
                  .content = hasFormat ? fill(tr("%1 in %2 files"), content, shapes.title) : content,
                  .task = "detect",
                  .taskTitle = tr("object detection")};
}

std::optional<Layout> asAnomalyDetection(const Dataset& dataset) {
    const QString normal = dataset.isNumeric ? QString() : normalClassIn(dataset, {});
    qsizetype defects = 0;
    qsizetype trainedDefects = 0;
    for (const ClassInfo& info : dataset.classes) {
        defects += info.name == normal ? 0 : info.total();
        trainedDefects += info.name == normal ? 0 : info.count(Split::Train);
    }
    // Masks for just the images that are not good are those of defects.
    const bool areMasked =
        dataset.classes.size() == 2 && dataset.masks.size() == defects && isNameOfNormal(normal);
    const bool isAllGood = defects == 0 && isNameOfNormal(normal) && dataset.total() == imagesAtHand(dataset);
    const bool areHeldOut = defects > 0 && trainedDefects == 0;
    if (normal.isEmpty() || (!areMasked && !isAllGood && !areHeldOut)) {
        return {};
    }
    const QString defectsText = counted(defects, tr("defect"), tr("defects"));
    return Layout{.name = "good-parts",
                  .content = defects == 0
                                 ? tr("Only good parts")
                                 : fill(dataset.masks.isEmpty()
                                            ? tr("Good parts for training, %1 for testing")
                                            : tr("Good parts for training, %1 with masks for testing"),
                                        defectsText),
                  .task = "anomaly",
                  .taskTitle = tr("anomaly detection")};
}

std::optional<Layout> asShapes(const Dataset& dataset) {
    const Shapes& shapes = dataset.annotations.shapes;
    if (shapes.format.isEmpty() || labelsWholeImages(dataset)) {
        return {};
    }
    return Layout{.name = shapes.format,
                  .content = fill(shapes.areOutlines ? tr("%1 with outlines in %2 files")
                                                     : tr("%1 with boxes in %2 files"),
                                  imagesText(imagesAtHand(dataset)), shapes.title),
                  .task = shapes.areOutlines ? "instances" : "detect",
                  .taskTitle = shapes.areOutlines ? tr("instance segmentation") : tr("object detection"),
                  .places = shapes.areOutlines ? AnnotationKind::Instances : AnnotationKind::Boxes};
}

std::optional<Layout> asMasks(const Dataset& dataset) {
    const MaskKind masks = dataset.annotations.masks;
    if (masks == MaskKind::None || dataset.masks.isEmpty() || labelsWholeImages(dataset)) {
        return {};
    }
    const QString images = imagesText(imagesAtHand(dataset));
    const QString content =
        fill(tr("%1 with %2"), images, counted(dataset.masks.size(), tr("mask"), tr("masks")));
    if (masks == MaskKind::LabelImages || masks == MaskKind::PerObject) {
        const bool isPerObject = masks == MaskKind::PerObject;
        return Layout{.name = isPerObject ? "mask-per-object" : "label-images",
                      .content = content +
                                 (isPerObject ? tr(", one for each object") : tr(" that number the objects")),
                      .task = "instances",
                      .taskTitle = tr("instance segmentation"),
                      .places = AnnotationKind::Instances};
    }
    return Layout{.name = "masks",
                  .content = content,
                  .task = "segment",
                  .taskTitle = tr("semantic segmentation"),
                  .places = AnnotationKind::Masks};
}

std::optional<Layout> asPainted(const Dataset& dataset) {
    if (!dataset.hasMasks()) {
        return {};
    }
    const bool areFromFiles = std::ranges::contains(dataset.items, Origin::LabelFile, &Item::origin);
    const Layout own{.name = areFromFiles ? "masks" : "project",
                     .content = dataset.total() == 0
                                    ? fill(tr("%1 with no masks yet"), imagesText(imagesAtHand(dataset)))
                                    : fill(tr("%1 with masks"), imagesText(dataset.total()))};
    Layout layout = areFromFiles ? asShapes(dataset).value_or(asMasks(dataset).value_or(own)) : own;
    const bool isOfClasses = dataset.annotated == AnnotationKind::Masks;
    layout.task = isOfClasses ? "segment" : "instances";
    layout.taskTitle = isOfClasses ? tr("semantic segmentation") : tr("instance segmentation");
    layout.places = dataset.annotated;
    return layout;
}

/// The layout's name, and how the labels came in words.
std::pair<QString, QString> sourceOfLabels(const Dataset& dataset) {
    const auto any = [&](Origin origin) {
        return std::ranges::any_of(
            dataset.items, [origin](const Item& item) { return item.isUsed() && item.origin == origin; });
    };
    if (any(Origin::LabelFile)) {
        return {"label-files", dataset.labelFiles.isEmpty()
                                   ? tr(", from a label file")
                                   : fill(tr(", from %1"), quotedList(dataset.labelFiles))};
    }
    if (!any(Origin::Rule)) {
        return {dataset.total() == 0 ? "unlabelled" : "project", {}};
    }
    const bool byFolder = dataset.labelRule.kind == LabelRule::Kind::ParentFolder ||
                          dataset.labelRule.kind == LabelRule::Kind::FolderAtLevel;
    return {byFolder ? "class-folders" : "file-names",
            byFolder ? tr(", by their folders") : tr(", by their names")};
}

std::optional<Layout> asClasses(const Dataset& dataset) {
    const auto [name, source] = sourceOfLabels(dataset);
    QString content = fill(tr("%1 with no labels"), imagesText(imagesAtHand(dataset)));
    if (dataset.total() > 0) {
        content = dataset.isNumeric ? fill(tr("%1 with numbers"), imagesText(dataset.total()))
                                    : fill(tr("%1 in %2"), imagesText(dataset.total()),
                                           counted(classesInUse(dataset), tr("class"), tr("classes")));
        content += source;
    }
    if (const int count = dataset.count(Split::Test); count > 0) {
        content += fill(tr(", %1 of them for testing"), count);
    }
    if (!dataset.masks.isEmpty()) {
        content +=
            fill(dataset.annotations.masks == MaskKind::None ? tr(", with %1 companion files set aside")
                                                             : tr(", with %1 masks set aside"),
                 dataset.masks.size());
    }
    const QString title = dataset.multiLabel ? tr("multi-label classification") : tr("image classification");
    return Layout{.name = name,
                  .content = content,
                  .task = "images",
                  .taskTitle = dataset.isNumeric ? tr("regression") : title};
}

using Recogniser = std::optional<Layout> (*)(const Dataset& dataset);
constexpr auto recognisers =
    std::to_array<Recogniser>({asBoxes, asPainted, asAnomalyDetection, asShapes, asMasks, asClasses});

} // namespace

Layout layoutOf(const Dataset& dataset) {
    for (const Recogniser recognise : recognisers) {
        if (const std::optional<Layout> layout = recognise(dataset)) {
            return *layout;
        }
    }
    return {};
}

} // namespace pupil
