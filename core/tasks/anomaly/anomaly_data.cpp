#include "core/tasks/anomaly/anomaly_data.h"

#include "core/dataset/normal_class.h"
#include "core/dataset/splitter.h"

#include <QSet>

namespace pupil {
namespace {

Dataset allNormal(const Dataset& unlabelled, Job& job) {
    Dataset dataset = withoutLabels(unlabelled);
    dataset.classes.first().name = "normal";
    for (Item& item : dataset.items) {
        item.placed = Item::Placed::NotYet;
    }
    completeSplit(dataset, job);
    dataset.recount();
    return dataset;
}

/// Where only the held-out folders have classes, the training folder holds the normal images.
Dataset withFlatTrainingAsNormal(Dataset dataset, const QString& normal, Job& job) {
    const auto label = static_cast<int>(dataset.classNames().indexOf(normal));
    if (label < 0 || dataset.count(Split::Train) > 0) {
        return dataset;
    }
    for (Item& item : dataset.items) {
        if (item.needsLabel() && item.splitFolder && item.split == Split::Train) {
            item.labels = {label};
        }
    }
    completeSplit(dataset, job);
    dataset.recount();
    return dataset;
}

/// An anomaly detector chooses nothing on its validation images, so where only the test images have defects,
/// it is checked on those too. What lies outside the split folders is then left out.
void holdOutDefects(Dataset& dataset, int normal) {
    const auto isDefect = [normal](const Item& item) {
        return item.isUsed() && !item.labels.contains(normal);
    };
    const auto isStray = [&](const Item& item) {
        return dataset.splitRule.byFolders && item.placed != Item::Placed::ByHand && !item.splitFolder;
    };
    const auto hasDefects = [&](bool inTest) {
        return std::ranges::any_of(dataset.items, [&](const Item& item) {
            return isDefect(item) && item.isTruth() && !isStray(item) &&
                   (item.split == Split::Test) == inTest;
        });
    };
    const bool usesTest = hasDefects(true) && !hasDefects(false);
    QSet<int> trained;
    for (const Item& item : std::as_const(dataset.items)) {
        trained << (item.isUsed() && !isDefect(item) && item.split == Split::Train ? item.cluster : -1);
    }
    trained.remove(-1);
    for (Item& item : dataset.items) {
        item.excluded = item.excluded || (usesTest && isDefect(item) && isStray(item));
        const bool isHeld = item.split == Split::Test
                                ? usesTest && (isDefect(item) || !trained.contains(item.cluster))
                                : isDefect(item);
        item.split = isHeld ? Split::Valid : item.split;
    }
}

/// With only a few normal images, those that chance has held out go back, as long as others check the model.
void spareFewNormalImages(Dataset& dataset, int normal) {
    constexpr int few = 8;
    const auto isChecked = [normal](const Item& item) {
        return item.isUsed() && item.split == Split::Valid && item.labels.contains(normal);
    };
    const auto isByChance = [&](const Item& item) {
        return isChecked(item) && item.placed == Item::Placed::Randomly;
    };
    if (dataset.count(Split::Train) < few &&
        std::ranges::count_if(dataset.items, isChecked) > std::ranges::count_if(dataset.items, isByChance)) {
        for (Item& item : dataset.items) {
            item.split = isByChance(item) ? Split::Train : item.split;
        }
        dataset.recount();
    }
}

} // namespace

AnomalyData anomalyDataOf(const Dataset& dataset, const QString& wanted, Job& job) {
    AnomalyData parts{.dataset = dataset.total() == 0 ? allNormal(dataset, job)
                                                      : withFlatTrainingAsNormal(
                                                            dataset, normalClassIn(dataset, wanted), job)};
    Dataset& own = parts.dataset;
    own.isNumeric = false;
    parts.readiness = checkImages(own);
    std::optional<Error>& obstacle = parts.readiness.obstacle;
    parts.normal = own.classes.size() == 1 ? own.classes.first().name : normalClassIn(own, wanted);
    const bool isAsWanted =
        wanted.isEmpty() || dataset.total() == 0 || parts.normal.compare(wanted, Qt::CaseInsensitive) == 0;
    if (!obstacle && (parts.normal.isEmpty() || !isAsWanted)) {
        obstacle =
            Error(wanted.isEmpty() ? tr("It is not clear which class is the normal one.")
                                   : fill(tr("There is no class \"%1\"."), wanted),
                  fill(tr("Choose the normal class (--normal) from %1."), quotedList(own.classNames())),
                  wanted.isEmpty() ? Error::Kind::Ambiguous : Error::Kind::Missing);
    }
    if (obstacle) {
        return parts;
    }
    const auto label = static_cast<int>(own.classNames().indexOf(parts.normal));
    holdOutDefects(own, label);
    own.recount();
    spareFewNormalImages(own, label);
    const int count = own.count(Split::Train);
    // Four images may be two pairs of look-alikes.
    const int fewest = own.classes[label].count(Split::Valid) >= 2 ? 2 : 3;
    if (count < fewest || own.count(Split::Valid) == 0) {
        obstacle =
            Error(fill(tr("There are %1 normal images to learn from, and %2 images to check on."), count,
                       own.count(Split::Valid)),
                  tr("It takes at least 3 and 1, or 2 and 2. Add images, in more than one group or clip."),
                  Error::Kind::TooLittleData);
    } else if (count < 20) {
        parts.readiness.warnings << fill(
            tr("From only %1 normal images, the limit between normal and anomalous is rough. Add more."),
            count);
    }
    return parts;
}

} // namespace pupil
