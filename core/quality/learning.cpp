#include "core/quality/learning.h"

#include "core/base/text.h"
#include "core/dataset/readiness.h"
#include "core/embeddings/calibration.h"
#include "core/embeddings/discriminant.h"
#include "core/vectors/matrix.h"

namespace pupil {
namespace {

bool teaches(const Item& item) {
    return item.isTruth() && item.split != Split::Test;
}

/// For each example, positions among the examples' classes.
QList<QList<int>> answersFrom(const Examples& examples, const cv::Mat& scores) {
    const auto calibration =
        examples.multiLabel ? std::optional(Calibration(examples, scores)) : std::nullopt;
    QList<QList<int>> answers(scores.rows);
    for (int i = 0; i < scores.rows; ++i) {
        if (!calibration) {
            answers[i] = {largestAt(rowOf(scores, i))};
            continue;
        }
        for (int label = 0; const float chance : calibration->probabilities(rowOf(scores, i))) {
            answers[i] << QList<int>(chance >= 0.5F ? 1 : 0, label++);
        }
    }
    return answers;
}

bool areAlike(const QList<int>& answer, const QList<int>& labels) {
    return std::ranges::is_permutation(answer, labels);
}

void judge(Learning& learning, const Dataset& dataset, const Examples& examples, int example,
           const QList<int>& answer) {
    const auto nameOf = [&](int label) { return dataset.classes[examples.classes[label]].name; };
    for (const int label : examples.labels[example]) {
        Learning::Class& own = learning.classes[nameOf(label)];
        ++own.checked;
        own.found += answer.contains(label) ? 1 : 0;
    }
    const int id = examples.items[example]->id;
    if (areAlike(answer, examples.labels[example])) {
        learning.agreed << id;
    } else {
        std::ranges::transform(answer, std::back_inserter(learning.disputed[id]), nameOf);
    }
}

/// From the same images' answers with all labels and with half: `gained` are right only with all, and `lost`
/// only with half.
Learning::Outlook outlookOf(const Learning& learning, int gained, int lost) {
    using enum Learning::Outlook;
    const auto count = static_cast<double>(learning.agreed.size() + learning.disputed.size());
    const double gain = (gained - lost) / count;
    const double error = std::sqrt(gained + lost + 1) / count;
    if (count >= 50 && learning.accuracy() >= 0.98) {
        return Done;
    }
    if (gain > std::max(0.01, error)) {
        return Rising;
    }
    return gain + error < 0.03 ? Level : Unknown;
}

} // namespace

std::optional<double> Learning::Class::accuracy() const {
    return checked < fewestToLearn ? std::nullopt : std::optional(1.0 * found / checked);
}

double Learning::accuracy() const {
    return static_cast<double>(agreed.size()) / static_cast<double>(agreed.size() + disputed.size());
}

QString Learning::neediestClass() const {
    // Those that cannot be judged yet come first, and among equals the smallest.
    const auto need = [](const Class& own) { return std::pair(own.accuracy().value_or(-1), own.labelled); };
    const auto neediest = std::ranges::min_element(classes, {}, need);
    return neediest == classes.end() || neediest->accuracy() == 1 ? QString() : neediest.key();
}

QString Learning::advice() const {
    if (classes.size() < 2) {
        return fill(tr("Pupil learns while you label, from %1 images in each of two classes."),
                    fewestToLearn);
    }
    const QString name = neediestClass();
    const Class needy = classes.value(name);
    if (!name.isEmpty() && needy.labelled < fewestToLearn) {
        return fill(tr("Label %1 more of \"%2\", and Pupil can judge it."), fewestToLearn - needy.labelled,
                    name);
    }
    if (!name.isEmpty() && !needy.accuracy()) {
        return fill(tr("\"%1\" needs images from another group or clip before Pupil can judge it."), name);
    }
    QStringList sentences;
    if (!name.isEmpty() && outlook != Outlook::Done) {
        sentences << fill(tr("\"%1\" needs examples most."), name);
    }
    const std::array outlooks{
        tr("It is too early to tell whether more labels would help."),
        fill(tr("More labels should help: half as many gave %1%."), qRound(100 * accuracyFromHalf)),
        tr("More labels would add little: half as many did as well. Try Train."),
        tr("More labels have little left to gain.")};
    return (sentences << outlooks.at(std::to_underlying(outlook))).join(u' ');
}

Learning learn(const Dataset& dataset, const Features& features, Job& job,
               const std::function<void(const Learning&)>& early) {
    Learning learning;
    if (dataset.annotationKind() != AnnotationKind::Classes || dataset.classes.size() > classLimit) {
        return learning;
    }
    const Examples examples(dataset, features, teaches);
    std::vector<int> counts(dataset.classes.size());
    for (const Item& item : dataset.items) {
        for (const int label : teaches(item) ? item.labels : ClassLabels()) {
            ++counts[label];
        }
    }
    for (size_t label = 0; const ClassInfo& info : dataset.classes) {
        learning.classes[info.name].labelled = counts[label++];
    }
    if (std::ranges::count_if(examples.classes, [&](int label) { return counts[label] >= fewestToLearn; }) <
        2) {
        return learning;
    }

    const Discriminant probe(examples, features, job);
    const QList<QList<int>> answers = answersFrom(examples, probe.heldOutScores());
    auto judged = std::views::iota(0, static_cast<int>(answers.size())) |
                  std::views::filter([&](int i) { return probe.isHeldOut(i); });
    for (const int i : judged) {
        judge(learning, dataset, examples, i, answers[i]);
    }
    if (!learning.hasBegun()) {
        return learning;
    }
    if (early) {
        early(learning);
    }

    const QList<QList<int>> fromHalf = answersFrom(examples, heldOutFromHalf(examples, features, job));
    int gained = 0;
    int lost = 0;
    for (const int i : judged) {
        const bool isRight = areAlike(answers[i], examples.labels[i]);
        (isRight ? gained : lost) += isRight != areAlike(fromHalf[i], examples.labels[i]) ? 1 : 0;
    }
    learning.outlook = outlookOf(learning, gained, lost);
    learning.accuracyFromHalf =
        learning.accuracy() -
        (gained - lost) / static_cast<double>(learning.agreed.size() + learning.disputed.size());
    return learning;
}

} // namespace pupil
