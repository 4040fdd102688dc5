#include "ui/app/state/review_state.h"

#include "core/dataset/stack_scan.h"
#include "core/task/snapshot.h"
#include "core/vision/held_out.h"
#include "core/vision/image_set.h"
#include "core/vision/vision_task.h"

namespace pupil::ui {
namespace {

constexpr qsizetype fewImages = 300; // inferred without being asked for

qsizetype countUninferred(const Outputs& outputs, const Dataset& dataset, const ModelCard& card,
                          std::optional<Split> split) {
    return std::ranges::count_if(examplesFor(dataset, card, split), [&](const Example& example) {
        return !outputs.rows.contains(example.hash);
    });
}

/// The validation images, unless only the test images have what the model looks for.
Split splitWorthShowing(const Dataset& dataset, const ModelCard& card) {
    const std::optional<int> sought = card.definition().soughtClass();
    const auto hasSought = [&](Split split) {
        return sought &&
               std::ranges::contains(examplesFor(dataset, card, split), QList{*sought}, &Example::labels);
    };
    return hasSought(Split::Test) && !hasSought(Split::Valid) ? Split::Test : Split::Valid;
}

QStringList folderWarnings(const Dataset& dataset, const ModelCard& card) {
    QStringList warnings = whatIsLeftOut(dataset, card);
    if (!dataset.unreadable.isEmpty()) {
        warnings << fill(tr("Files that could not be read: %1."), dataset.unreadable.size());
    }
    return warnings;
}

/// `fingerprint` is that of the data which the model was trained on.
QStringList changeWarnings(const Dataset& dataset, bool isOwnData, const QString& fingerprint) {
    if (!isOwnData || fingerprint.isEmpty() || fingerprintOf(dataset) == fingerprint) {
        return {};
    }
    return {tr("The data has changed since this model was trained. The figures follow it, and flatter the "
               "model if you fixed only its mistakes.")};
}

} // namespace

struct ReviewState::Count {
    Training training;
    Dataset dataset;
    std::optional<Split> split;
    bool lacksOutputs = false;
    std::optional<Review> review;
    QString problem;
    QStringList warnings;

    void judge(const Outputs& outputs, const ModelCard& card, Job& job) {
        try {
            review = reviewOf(outputs, dataset, card, split, job);
        } catch (const Error& error) {
            problem = error.reason();
        }
    }
};

ReviewState::ReviewState(DataState& data, ModelState& model) : m_data(data), m_model(model) {
    connect(&model, &ModelState::modelChanged, this, &ReviewState::followModel);
    connect(&data, &DataState::opened, this, [this] {
        choose(Split::Valid);
        m_isSplitChosen = false;
    });
    connect(&data, &DataState::datasetChanged, this, &ReviewState::refresh);
    for (const JobRunner* runner : {&m_inference, &m_counter}) {
        connect(runner, &JobRunner::stateChanged, this, &ReviewState::statusChanged);
        connect(runner, &JobRunner::failed, this, [this](const QString& message) {
            m_problem = message;
            Q_EMIT statusChanged();
        });
    }
}

void ReviewState::followModel() {
    const Classifier* classifier = m_model.classifier();
    m_threshold.reset();
    m_limitShift.reset();
    if (classifier != nullptr && m_inferredBy && classifier->hasWeightsOf(*m_inferredBy)) {
        refresh();
        return;
    }
    m_inferredBy = classifier != nullptr ? std::optional(*classifier) : std::nullopt;
    m_outputs = {};
    m_training = {};
    m_wantsTraining = false;
    m_other.reset();
    begin();
}

void ReviewState::choose(Split split) {
    m_split = split;
    m_isSplitChosen = true;
    m_folder.clear();
    begin();
}

void ReviewState::choose(const QString& folder) {
    m_folder = folder;
    m_other.reset();
    begin();
}

void ReviewState::begin() {
    m_inference.cancel();
    m_counter.cancel();
    m_review.reset();
    m_pick = {};
    m_problem.clear();
    m_warnings.clear();
    Q_EMIT changed();
    refresh();
}

void ReviewState::setShown(const QObject* view, bool shown) {
    m_views.remove(view);
    if (shown) {
        m_views << view;
    }
    m_shown = !m_views.isEmpty();
    refresh();
}

void ReviewState::setLimitShift(double shift) {
    m_limitShift = shift;
    refresh();
}

void ReviewState::setThreshold(double threshold) {
    m_threshold = threshold;
    refresh();
}

std::optional<double> ReviewState::threshold() const {
    const Classifier* classifier = m_model.classifier();
    return m_threshold || classifier == nullptr ? m_threshold : classifier->card().threshold;
}

double ReviewState::limitShift() const {
    return m_limitShift.value_or(m_model.classifier() != nullptr ? m_model.classifier()->card().limitShift
                                                                 : 0);
}

void ReviewState::setPick(const Pick& pick) {
    m_pick = pick;
    Q_EMIT pickChanged();
}

void ReviewState::inferTraining() {
    m_wantsTraining = true;
    refresh();
}

void ReviewState::takeOutputs(const Outputs& outputs) {
    m_outputs = outputs;
    refresh();
}

void ReviewState::refresh() {
    if (m_model.classifier() == nullptr) {
        return;
    }
    ModelCard card = m_model.classifier()->card();
    card.limitShift = limitShift();
    if (m_threshold) {
        card.chooseThreshold(*m_threshold);
    }
    if (!m_folder.isEmpty() && !m_other) {
        if (m_shown && !m_inference.isRunning()) {
            m_infersTraining = false;
            m_inference.start(
                [card, folder = m_folder](Job& job) {
                    Project project(folder, Project::Access::Look, job);
                    project.adopt(scanWithParts(folder, card.framing.exposure.stack, job), job);
                    project.setRules(rulesFor(card, project.data().scan, project.data().curation, {}, job),
                                     job);
                    return project.dataset();
                },
                [this](const Dataset& dataset) {
                    m_other = dataset;
                    refresh();
                });
        }
        return;
    }
    const std::optional<Split> split = m_folder.isEmpty() ? std::optional(m_split) : std::nullopt;
    m_counter.start(
        [card, project = m_data.dataset(), other = m_folder.isEmpty() ? std::nullopt : m_other, split,
         isSplitChosen = m_isSplitChosen, outputs = m_outputs, fingerprint = m_model.fingerprint(),
         shown = m_shown](Job& job) {
            Count count{.dataset = other.value_or(project), .split = split};
            const Overlap overlap = restoreSplits(count.dataset, card, job);
            if (!other && !isSplitChosen) {
                count.split = splitWorthShowing(count.dataset, card);
            }
            Dataset own = other ? project : count.dataset;
            const bool isOwnProject = other ? restoreSplits(own, card, job).isOwnData : overlap.isOwnData;
            count.dataset.exposure = card.framing.exposure; // the images are shown as the model sees them
            if (isOwnProject) {
                count.training.dataset = own;
                count.training.uninferred =
                    countUninferred(outputs, count.training.dataset, card, Split::Train);
            }
            count.lacksOutputs = shown && countUninferred(outputs, count.dataset, card, count.split) > 0;
            if (!shown || count.lacksOutputs || count.dataset.root.isEmpty()) {
                return count;
            }
            count.judge(outputs, card, job);
            count.warnings = other ? folderWarnings(count.dataset, card)
                                   : changeWarnings(count.dataset, isOwnProject, fingerprint);
            count.warnings << overlapWarnings(count.dataset, overlap);
            return count;
        },
        [this](const Count& count) { show(count); });
}

void ReviewState::show(const Count& count) {
    m_training = count.training;
    m_split = count.split.value_or(m_split);
    if (m_shown && !count.lacksOutputs) {
        m_review = count.review;
        m_warnings = count.warnings;
        m_problem = count.problem;
    }
    if (count.lacksOutputs && (!m_inference.isRunning() || m_infersTraining)) {
        m_infersTraining = false;
        infer(count.dataset, count.split);
    } else if (m_training.uninferred > 0 && !m_inference.isRunning() &&
               (std::exchange(m_wantsTraining, false) || (m_shown && m_training.uninferred <= fewImages))) {
        m_infersTraining = true;
        infer(m_training.dataset, Split::Train);
    }
    Q_EMIT changed();
}

void ReviewState::infer(const Dataset& dataset, std::optional<Split> split) {
    m_inference.start([classifier = *m_model.classifier(), dataset, split,
                       known = m_outputs](Job& job) { return classifier.infer(dataset, split, job, known); },
                      [this](const Outputs& outputs) { takeOutputs(outputs); });
}

} // namespace pupil::ui
