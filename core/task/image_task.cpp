#include "core/task/image_task.h"

#include "core/dataset/folds.h"
#include "core/dataset/relations.h"
#include "core/task/data_methods.h"
#include "core/task/data_source.h"
#include "core/task/registry.h"
#include "core/task/run_files.h"
#include "core/task/snapshot.h"

#include <ranges>

namespace pupil {
namespace {

class ImageData : public TrainingData {
public:
    explicit ImageData(Dataset dataset) : m_dataset(std::move(dataset)) {}

    [[nodiscard]] const Dataset& dataset() const { return m_dataset; }
    [[nodiscard]] QString source() const override { return m_dataset.root; }
    [[nodiscard]] SplitCounts counts() const override { return m_dataset; }
    [[nodiscard]] QString fingerprint() const override { return fingerprintOf(m_dataset); }
    [[nodiscard]] QString grouping() const override { return groupingText(m_dataset); }
    [[nodiscard]] QStringList classNames() const override { return m_dataset.classNames(); }
    [[nodiscard]] QByteArray snapshot(const QString& runPath) const override {
        return snapshotOf(m_dataset, runPath);
    }
    void requireUnchanged(Job& job) const override { pupil::requireUnchanged(m_dataset, job); }
    [[nodiscard]] quint32 splitSeed() const override { return m_dataset.splitRule.seed; }
    [[nodiscard]] QStringList methods(int folds) const override { return methodsOfData(m_dataset, folds); }

    [[nodiscard]] Folds folds(int count, Job& job) const override {
        const QList<int> foldOfItem = foldsOf(m_dataset, count, job);
        QList<QStringList> names(count);
        for (qsizetype i = 0; i < foldOfItem.size(); ++i) {
            if (foldOfItem[i] >= 0) {
                names[foldOfItem[i]] << m_dataset.items[i].name();
            }
        }
        return {.names = names, .holdingOut = [all = m_dataset, foldOfItem](int fold) {
                    return imageData(holdingOut(all, foldOfItem, fold));
                }};
    }

private:
    Dataset m_dataset;
};

} // namespace

DataPointer imageData(Dataset dataset) {
    return std::make_shared<ImageData>(std::move(dataset));
}

const Dataset& datasetOf(const TrainingData& data) {
    const auto* images = dynamic_cast<const ImageData*>(&data);
    if (images == nullptr) {
        throw Error(tr("This is a table, and the task needs images."),
                    tr("Name a folder of images or a project."), Error::Kind::Mismatch)
            .about(data.source());
    }
    return images->dataset();
}

DataFacts factsOf(const Dataset& dataset) {
    std::vector<QSize> sizes;
    for (const Item& item : dataset.items) {
        if (item.isUsed()) {
            sizes.push_back(item.size);
        }
    }
    if (sizes.empty()) {
        return {};
    }
    const auto longerSide = [](QSize size) { return std::max(size.width(), size.height()); };
    const auto median = sizes.begin() + std::ssize(sizes) / 2;
    std::ranges::nth_element(sizes, median, {}, longerSide);
    return {.trainingCount = dataset.count(Split::Train), .typicalSize = *median};
}

QLatin1StringView ImageTask::snapshotFile() const {
    return run_files::images;
}

DataPointer ImageTask::readData(const QString& runPath, Job& /*job*/) const {
    return imageData(readSnapshot(runPath));
}

QString ImageTask::sourceOfRun(const QString& runPath) const {
    return readSnapshot(runPath).root;
}

DataPointer ImageTask::load(DataSource& source, const Settings& /*settings*/) const {
    return imageData(isOfPlaces(annotated()) ? source.imagesWith(annotated()) : source.images());
}

DataOutline ImageTask::outline(const TrainingData& data, const Settings& /*settings*/, Job& /*job*/) const {
    const Dataset& dataset = datasetOf(data);
    const Measure ofClasses = dataset.multiLabel ? measures::f1 : measures::accuracy;
    DataOutline seen{.readiness = checkReadiness(dataset),
                     .counts = dataset,
                     .facts = factsOf(dataset),
                     .measure = dataset.isNumeric ? measures::rmse : ofClasses,
                     .grouping = data.grouping()};
    if (!seen.readiness.obstacle && !info().learnsFrom.isEmpty() &&
        !info().learnsFrom.contains(dataset.annotationKind())) {
        seen.readiness.obstacle =
            Error(fill(tr("These images' labels are not of a kind that %1 learns from."), title()),
                  tr("Choose another task."), Error::Kind::Mismatch);
    }
    return seen;
}

Framing inputFor(const Settings& settings, const DataFacts& facts, const Exposure& exposure) {
    const auto* task = dynamic_cast<const ImageTask*>(&settings.definition());
    return task != nullptr ? task->inputFor(settings, facts, exposure) : Framing{.exposure = exposure};
}

Augmentation usualAugmentationFor(const Settings& settings) {
    const auto* task = dynamic_cast<const ImageTask*>(&settings.definition());
    return task != nullptr ? task->usualAugmentation() : Augmentation();
}

const ImageTask& proposedTask(const Dataset& dataset, const Layout& layout) {
    const QList<const ImageTask*> tasks = tasksOfType<ImageTask>();
    for (const ImageTask* task : tasks | std::views::reverse) {
        if (task->recognises(dataset, layout)) {
            return *task;
        }
    }
    return *tasks.first();
}

} // namespace pupil
