#include "core/task/data_methods.h"

#include "core/dataset/stacks.h"

namespace pupil {
namespace {

QString dataSentence(const Dataset& dataset) {
    QStringList classes;
    for (const ClassInfo& info : dataset.classes) {
        classes << (info.total() > 0 ? QStringList{fill("%1, n = %2", info.name, info.total())}
                                     : QStringList());
    }
    if (dataset.isNumeric) {
        return fill(tr("The data were %1 images, each labelled with a number."), dataset.total());
    }
    return fill(tr("The data were %1 images in %2 %3%4."), dataset.total(), classes.size(),
                classes.size() == 1 ? tr("class") : tr("classes"),
                classes.size() <= 8 ? " (" + classes.join("; ") + u')' : QString());
}

QString togetherSentence(const Dataset& dataset) {

    QSet<QString> groups;
    for (const Item& item : dataset.items) {
        groups << (item.isUsed() ? item.group : QString());
    }
    groups.remove({});
    return groups.isEmpty()
               ? tr("Duplicates and near copies that the software detected were kept together.")
               : fill(tr("The images of each of %1 groups were kept together, as were detected near copies."),
                      groups.size());
}

QStringList stackSentences(const StackView& view, bool hasSlices) {
    QStringList sentences;
    if (view.series > 0) {
        sentences << fill(tr("Series %1 of each file was used."), view.series + 1);
    }
    if (view.z != StackView::projected) {
        sentences << (view.z == StackView::each ? tr("Each slice of a stack counted as an image.")
                                                : fill(tr("Slice %1 of each stack was used."), view.z + 1));
    } else if (hasSlices) {
        sentences << tr("Stacks were reduced to their maximum intensity projection.");
    }
    if (view.t != 0) {
        sentences << (view.t == StackView::each ? tr("Each time point counted as an image.")
                                                : fill(tr("Time point %1 was used."), view.t + 1));
    }
    return sentences;
}

QStringList splitSentences(const Dataset& dataset) {
    const bool byFolders = dataset.splitRule.byFolders;
    QStringList splitting{
        fill(tr("They were split%1 into %2 for training, %3 for validation and %4 for testing."),
             byFolders ? tr(" by their folders") : QString(), dataset.count(Split::Train),
             dataset.count(Split::Valid), dataset.count(Split::Test))};
    // Folders and moves by hand can part what a random split keeps together.
    QHash<int, Split> sides;
    const bool isWhole = std::ranges::all_of(dataset.items, [&](const Item& item) {
        return !item.isUsed() || item.cluster < 0 ||
               *sides.tryInsert(item.cluster, item.split).iterator == item.split;
    });
    return splitting << (isWhole
                             ? togetherSentence(dataset)
                             : tr("Some groups or near copies had images in more than one of these parts."));
}

QStringList foldSentences(const Dataset& dataset, int folds) {
    QStringList sentences{fill(tr("Performance was estimated by %1%2-fold cross-validation, and is given as "
                                  "the mean and the standard deviation over the folds."),
                               dataset.isNumeric ? QString() : tr("stratified "), folds),
                          togetherSentence(dataset)};
    if (dataset.count(Split::Test) > 0) {
        sentences << fill(tr("The %1 test images took no part."), dataset.count(Split::Test));
    }
    return sentences;
}

} // namespace

QStringList methodsOfData(const Dataset& dataset, int folds) {
    return QStringList{dataSentence(dataset)} +
           (folds > 0 ? foldSentences(dataset, folds) : splitSentences(dataset)) +
           stackSentences(dataset.exposure.stack, longestAxesIn(dataset).slices > 1);
}

} // namespace pupil
