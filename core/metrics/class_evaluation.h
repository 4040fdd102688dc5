#pragma once

#include <QHash>
#include <QList>
#include <QStringList>

#include <optional>
#include <span>

namespace pupil {

/// Softmax, or in multi-label data a sigmoid for each class.
[[nodiscard]] QList<double> probabilitiesOf(std::span<const float> logits, bool multiLabel);
/// The likeliest class, the first of them in a tie, or with a threshold all that reach it.
[[nodiscard]] QList<int> answerOf(const QList<double>& probabilities, std::optional<double> threshold);

/// A classifier's answers on images whose classes are known. Images count from 0 in the order added.
class ClassEvaluation {
public:
    struct Mistake {
        int actual = 0;
        int predicted = 0;
        int count = 0;
        bool operator==(const Mistake&) const = default;
    };

    /// Of one class. A share of nothing is 0.
    struct Tally {
        int found = 0;
        int missed = 0;
        int falseAlarms = 0;

        void count(bool isThere, bool isAnswered);
        Tally& operator+=(const Tally& other);
        [[nodiscard]] int images() const { return found + missed; }
        [[nodiscard]] double precision() const;
        [[nodiscard]] double recall() const;
        [[nodiscard]] double f1() const;
        bool operator==(const Tally&) const = default;
    };

    ClassEvaluation() = default;
    /// With a threshold, each class is a question of its own, answered yes from that probability up.
    explicit ClassEvaluation(QStringList classes, std::optional<double> threshold = {});
    /// Images of one `cluster` are related, and count as one in intervals. -1 is none.
    void add(const QList<int>& actual, std::span<const float> logits, int cluster = -1);

    [[nodiscard]] const QStringList& classes() const { return m_classes; }
    [[nodiscard]] QStringList namesOf(const QList<int>& labels) const;
    [[nodiscard]] int classCount() const { return static_cast<int>(m_classes.size()); }
    [[nodiscard]] bool isMultiLabel() const { return m_threshold.has_value(); }
    [[nodiscard]] int total() const { return static_cast<int>(m_images.size()); }
    /// Its clusters, and its images that stand alone.
    [[nodiscard]] int groupCount() const { return m_groupCount; }
    [[nodiscard]] int correct() const { return m_correct; } ///< Images with every label right.
    /// The share of images that are right, or in multi-label data of the yes-or-no answers.
    [[nodiscard]] double accuracy() const;
    [[nodiscard]] double loss() const { return m_lossSum / total(); } ///< Mean cross-entropy.
    [[nodiscard]] const QList<Tally>& tallies() const { return m_tallies; }
    [[nodiscard]] Tally overall() const;

    // With one label per image.
    [[nodiscard]] const QList<QList<int>>& confusion() const { return m_confusion; }
    [[nodiscard]] int count(int actual, int predicted) const { return m_confusion[actual][predicted]; }
    [[nodiscard]] int count(int actual) const { return m_tallies[actual].images(); }
    [[nodiscard]] QString cellText(int actual, int predicted) const; ///< That count in words.
    [[nodiscard]] QList<Mistake> mistakes() const;                   ///< Commonest first.

    // Of one image.
    [[nodiscard]] const QList<int>& actual(int image) const { return m_images[image].actual; }
    [[nodiscard]] const QList<int>& answer(int image) const { return m_images[image].answer; }
    [[nodiscard]] int group(int image) const { return m_images[image].group; } ///< Below groupCount().
    [[nodiscard]] bool isRight(int image) const { return actual(image) == answer(image); }
    [[nodiscard]] double accuracy(int image) const;
    [[nodiscard]] double loss(int image) const { return m_images[image].loss; }
    [[nodiscard]] std::span<const float> logits(int image) const;
    [[nodiscard]] double probability(int image, int label) const;
    /// Its answer in words, with the confidence if there is only one.
    [[nodiscard]] QString answerText(int image) const;

    [[nodiscard]] QList<int> byLoss() const; ///< All images, the highest loss first.

private:
    struct Image {
        QList<int> actual;
        QList<int> answer;
        double loss = 0;
        double normaliser = 0; ///< Of the softmax, as a logarithm.
        int group = 0;
    };

    QStringList m_classes;
    std::optional<double> m_threshold;
    QList<Image> m_images;
    QList<float> m_logits;
    QList<QList<int>> m_confusion;
    QList<Tally> m_tallies;
    double m_lossSum = 0;
    int m_correct = 0;
    QHash<int, int> m_groupOfCluster;
    int m_groupCount = 0;
};

/// The mean cross-entropy of one image's logits, once they are multiplied by `sharpness`.
[[nodiscard]] double lossOf(std::span<const float> logits, const QList<int>& actual, bool multiLabel,
                            double sharpness = 1);

} // namespace pupil
