#include "core/dataset/readiness.h"

#include "core/annotations/masks.h"
#include "core/dataset/label_numbers.h"
#include "core/dataset/layouts/layout.h"
#include "core/dataset/name_groups.h"
#include "core/dataset/pixels.h"
#include "core/dataset/relations.h"
#include "core/dataset/shortcuts.h"

#include <algorithm>

namespace pupil {
namespace {

QStringList classesWhere(const Dataset& dataset, const auto& condition) {
    QStringList names;
    for (const ClassInfo& info : dataset.classes) {
        if (info.total() > 0 && condition(info.count(Split::Train) > 0, info.count(Split::Valid) > 0)) {
            names << info.name;
        }
    }
    return names;
}

std::optional<Error> lackOfImages(const Dataset& dataset) {
    if (dataset.items.isEmpty()) {
        return Error(dataset.unreadable.isEmpty() ? tr("There are no images in this folder.")
                                                  : tr("None of the images in this folder can be read."),
                     tr("Choose a folder with JPEG, PNG, BMP, TIFF, WebP, GIF, AVIF or HEIC files."),
                     Error::Kind::TooLittleData);
    }
    if (std::ranges::all_of(dataset.items, &Item::missing)) {
        return Error(tr("None of the project's images is in its folder."),
                     tr("Connect their drive, or use File > Locate the images."), Error::Kind::Missing);
    }
    return lackOfChannels(dataset);
}

Error nothingToValidateOn(const Dataset& dataset) {
    const auto any = [&](const auto& condition) { return std::ranges::any_of(dataset.items, condition); };
    if (any([](const Item& item) { return !clipOf(item.path).isEmpty(); })) {
        return {tr("No image is left to validate the model on, because the frames of a clip stay together."),
                tr("Capture at least two clips of each class."), Error::Kind::TooLittleData};
    }
    QString remedy = tr("Give a class at least two images, and keep the validation share above 0.");
    if (const QString grouping = groupingText(dataset); !grouping.isEmpty()) {
        remedy =
            grouping + u' ' + tr("Give a class at least two groups, and keep the validation share above 0.");
        if (dataset.splitRule.autoGroups && dataset.splitRule.groupPattern.isEmpty()) {
            remedy +=
                u' ' + tr("If these images are not related, turn automatic groups off (--auto-groups off).");
        }
    } else if (any([](const Item& item) { return item.isUsed() && !item.isTruth(); })) {
        remedy = tr("Accepted suggestions do not count: label at least two images of a class yourself.");
    }
    return {tr("No image is left to validate the model on."), remedy, Error::Kind::TooLittleData};
}

std::optional<Error> obstacleToBoxes(const Dataset& dataset) {
    const auto imagesWithObjects = [&](Split split) {
        return std::ranges::count_if(dataset.items, [split](const Item& item) {
            return (split == Split::Train ? item.isUsed() : item.isTruth()) && item.split == split &&
                   !std::ranges::all_of(item.boxes, &Box::isCrowd);
        });
    };
    if (imagesWithObjects(Split::Train) == 0) {
        return Error(
            dataset.total() == 0 ? (dataset.labelWarnings + QStringList{tr("No image has boxes.")}).join(u' ')
                                 : tr("No training image has an object."),
            tr("Draw boxes on some images, or put their Pascal VOC, YOLO, COCO, LabelMe or CSV files into "
               "the folder."),
            Error::Kind::Missing);
    }
    if (dataset.classes.size() > classLimit) {
        return Error(
            fill(tr("There are %1 classes, over the limit of %2."), dataset.classes.size(), classLimit),
            tr("Check that the boxes name their classes, and are not numbered."), Error::Kind::OverLimit);
    }
    return imagesWithObjects(Split::Valid) == 0 ? std::optional(nothingToValidateOn(dataset)) : std::nullopt;
}

std::optional<Error> obstacleToMasks(const Dataset& dataset) {
    if (dataset.total() == 0) {
        return Error((dataset.labelWarnings + QStringList{tr("No image has masks.")}).join(u' '),
                     tr("Paint on some images, or put their masks or their COCO, YOLO or LabelMe outlines "
                        "into the folder (or name the masks' folder with --masks)."),
                     Error::Kind::Missing);
    }
    const QStringList trained = classesWhere(dataset, [](bool train, bool /*valid*/) { return train; });
    if (dataset.classes.size() > maskClassLimit) {
        return Error(
            fill(tr("There are %1 classes, over the limit of %2."), dataset.classes.size(), maskClassLimit),
            tr("If the masks number their objects, choose instance segmentation (--task instances)."),
            Error::Kind::OverLimit);
    }
    if (dataset.annotated == AnnotationKind::Instances) {
        const auto hasObject = [&](const Item& item) {
            return item.isUsed() && item.split == Split::Train &&
                   std::ranges::any_of(item.boxes, [&](const Box& box) {
                       return !box.isCrowd && !isBackground(dataset.classes[box.label].name);
                   });
        };
        if (std::ranges::none_of(dataset.items, hasObject) || std::ranges::none_of(trained, isBackground)) {
            return Error(
                tr("The training images need outlined objects, and some pixels of the class \"background\"."),
                tr("Outline all objects of an image, and then say that the rest is background."),
                Error::Kind::TooLittleData);
        }
    } else if (trained.size() < 2) {
        return Error(fill(tr("There is only one class to train on, %1."), quotedList(trained)),
                     tr("Paint a second one, such as the background."), Error::Kind::TooLittleData);
    }
    const auto validates = [](const Item& item) { return item.isTruth() && item.split == Split::Valid; };
    return std::ranges::any_of(dataset.items, validates) ? std::nullopt
                                                         : std::optional(nothingToValidateOn(dataset));
}

std::optional<Error> obstacleOf(const Dataset& dataset) {
    if (const auto lack = lackOfImages(dataset)) {
        return lack;
    }
    if (dataset.hasPlaces()) {
        return dataset.hasMasks() ? obstacleToMasks(dataset) : obstacleToBoxes(dataset);
    }
    if (const Layout layout = dataset.annotations.exist() ? layoutOf(dataset) : Layout(); layout.places) {
        return Error(fill(tr("These are %1. That is data for %2."), layout.content, layout.taskTitle),
                     fill(tr("Choose that task (--task %1). To classify the whole images, label them by a "
                             "rule, from a label file or by hand."),
                          layout.task),
                     Error::Kind::Unsupported);
    }
    if (dataset.total() == 0) {
        return Error(tr("The labelling rule gives no image a label."),
                     tr("Drag images onto classes, import a label file, put each class in a folder of its "
                        "own, or use a regex that captures it from the name."),
                     Error::Kind::Missing);
    }
    if (dataset.isNumeric) {
        return obstacleToNumbers(dataset);
    }
    const QStringList trained = classesWhere(dataset, [](bool train, bool /*valid*/) { return train; });
    if (trained.size() < 2) {
        return Error(trained.isEmpty()
                         ? tr("No labelled image is set aside for training.")
                         : fill(tr("There is only one class to train on, %1."), quotedList(trained)),
                     tr("A classifier needs at least two classes: add images or change the labelling rule."),
                     Error::Kind::TooLittleData);
    }
    if (trained.size() > classLimit) {
        return Error(fill(tr("There are %1 classes, over the limit of %2."), trained.size(), classLimit),
                     tr("Check that the labelling rule leaves out each image's own number. If the labels are "
                        "quantities, have them predicted as numbers (--label-number)."),
                     Error::Kind::OverLimit);
    }
    if (classesWhere(dataset, [](bool train, bool valid) { return train && valid; }).isEmpty()) {
        return nothingToValidateOn(dataset);
    }
    return {};
}

QStringList warningsOf(const Dataset& dataset, bool aboutClasses) {
    QStringList warnings = dataset.labelWarnings + dataset.splitWarnings;
    const auto warn = [&](const QStringList& names, const QString& text) {
        if (!names.isEmpty() && aboutClasses) {
            warnings << fill(text, quotedList(names));
        }
    };
    warn(classesWhere(dataset, [](bool train, bool /*valid*/) { return !train; }),
         dataset.hasPlaces()
             ? tr("Found only among the validation or test images, so the model will miss them: %1. "
                  "Check the spelling of the name, or add training images.")
             : tr("Found only among the validation or test images, so left out: %1. Check the spelling and "
                  "letter "
                  "case of the name, or add training images."));
    warn(classesWhere(dataset, [](bool train, bool valid) { return train && !valid; }),
         tr("Trained but not validated, for lack of a validation image: %1. Add more images."));
    if (const QStringList paths = dataset.unlabelled(); !paths.isEmpty() && dataset.total() > 0) {
        warnings << fill(dataset.hasPlaces()
                             ? tr("Images left out because they are not annotated yet: %1, such as \"%2\".")
                             : tr("Images left out because they have no label: %1, such as \"%2\"."),
                         paths.size(), paths.first());
    }
    const auto isLost = [](const Item& item) { return item.missing && !item.excluded; };
    if (const QStringList paths = dataset.pathsWhere(isLost); !paths.isEmpty()) {
        warnings << fill(tr("Images left out because their files are missing: %1, such as \"%2\". They keep "
                            "their labels."),
                         paths.size(), paths.first());
    }
    if (!dataset.unreadable.isEmpty()) {
        warnings << fill(tr("Files left out because they cannot be read: %1, such as \"%2\"."),
                         dataset.unreadable.size(), dataset.unreadable.first().path);
    }
    const SplitFolders& splits = dataset.proposal.splits;
    const bool hasTrainingFolder = splits.isEmpty() || std::ranges::contains(splits, Split::Train);
    const auto strays = std::ranges::count_if(dataset.items, [&](const Item& item) {
        return dataset.splitRule.byFolders && hasTrainingFolder && item.isUsed() &&
               item.split == Split::Train && item.placed != Item::Placed::ByHand && !item.splitFolder;
    });
    if (strays > 0) {
        warnings << fill(tr("Images outside the train, valid and test folders, counted with train: %1."),
                         strays);
    }
    if (const int level = dataset.proposal.otherLevel;
        level > 0 && aboutClasses && dataset.labelRule == dataset.proposal.labels) {
        warnings << fill(tr("The folders at level %1 could be the classes too. If they are, label by the "
                            "folder at that level (--label-folder %1)."),
                         level);
    }
    warnings << pixelWarnings(dataset);
    for (const Shortcut& shortcut : shortcutsOf(dataset)) {
        warnings << shortcut.text();
    }
    return warnings;
}

} // namespace

Readiness checkReadiness(const Dataset& dataset) {
    return {.obstacle = obstacleOf(dataset), .warnings = warningsOf(dataset, !dataset.isNumeric)};
}

Readiness checkImages(const Dataset& dataset) {
    return {.obstacle = lackOfImages(dataset), .warnings = warningsOf(dataset, false)};
}

Dataset withoutLabels(Dataset dataset) {
    dataset.classes = {ClassInfo()};
    dataset.multiLabel = dataset.isNumeric = dataset.splitRule.byFolders = false;
    dataset.annotated = AnnotationKind::Classes;
    dataset.splitWarnings.clear();
    for (Item& item : dataset.items) {
        item.labels = {0};
        item.number.reset();
        item.boxes.clear();
        item.origin = Origin::Rule;
        item.split = Split::Train;
    }
    dataset.recount();
    return dataset;
}

} // namespace pupil
