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

/// A classifier's answers on pictures whose classes are known. Pictures count from 0 in the order added.
class Evaluation {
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
        [[nodiscard]] int pictures() const { return found + missed; }
        [[nodiscard]] double precision() const;
        [[nodiscard]] double recall() const;
        [[nodiscard]] double f1() const;
        bool operator==(const Tally&) const = default;
    };

    Evaluation() = default;
    /// With a threshold, each class is a question of its own, answered yes from that probability up.
    explicit Evaluation(QStringList classes, std::optional<double> threshold = {});
    /// Pictures of one `cluster` are related, and count as one in intervals. -1 is none.
    void add(const QList<int>& actual, std::span<const float> logits, int cluster = -1);

    [[nodiscard]] const QStringList& classes() const { return m_classes; }
    [[nodiscard]] int classCount() const { return static_cast<int>(m_classes.size()); }
    [[nodiscard]] bool isMultiLabel() const { return m_threshold.has_value(); }
    [[nodiscard]] int total() const { return static_cast<int>(m_pictures.size()); }
    /// Its clusters, and its pictures that stand alone.
    [[nodiscard]] int groupCount() const { return m_groupCount; }
    [[nodiscard]] int correct() const { return m_correct; } ///< Pictures with every label right.
    /// The share of pictures that are right, or in multi-label data of the yes-or-no answers.
    [[nodiscard]] double accuracy() const;
    [[nodiscard]] double loss() const { return m_lossSum / total(); } ///< Mean cross-entropy.
    [[nodiscard]] const QList<Tally>& tallies() const { return m_tallies; }
    [[nodiscard]] Tally overall() const;

    // With one label per picture.
    [[nodiscard]] int count(int actual, int predicted) const { return m_confusion[actual][predicted]; }
    [[nodiscard]] int count(int actual) const { return m_tallies[actual].pictures(); }
    [[nodiscard]] QString cellText(int actual, int predicted) const; ///< That count in words.
    [[nodiscard]] QList<Mistake> mistakes() const;                   ///< Commonest first.

    // Of one picture.
    [[nodiscard]] const QList<int>& actual(int picture) const { return m_pictures[picture].actual; }
    [[nodiscard]] const QList<int>& answer(int picture) const { return m_pictures[picture].answer; }
    [[nodiscard]] int group(int picture) const { return m_pictures[picture].group; } ///< Below groupCount().
    [[nodiscard]] bool isRight(int picture) const { return actual(picture) == answer(picture); }
    [[nodiscard]] double accuracy(int picture) const;
    [[nodiscard]] double loss(int picture) const { return m_pictures[picture].loss; }
    [[nodiscard]] std::span<const float> logits(int picture) const;
    [[nodiscard]] double probability(int picture, int label) const;
    /// Its answer in words, with the confidence if there is only one.
    [[nodiscard]] QString answerText(int picture) const;

    [[nodiscard]] QList<int> byLoss() const; ///< All pictures, the highest loss first.

private:
    struct Picture {
        QList<int> actual;
        QList<int> answer;
        double loss = 0;
        double normaliser = 0; ///< Of the softmax, as a logarithm.
        int group = 0;
    };

    QStringList m_classes;
    std::optional<double> m_threshold;
    QList<Picture> m_pictures;
    QList<float> m_logits;
    QList<QList<int>> m_confusion;
    QList<Tally> m_tallies;
    double m_lossSum = 0;
    int m_correct = 0;
    QHash<int, int> m_groupOfCluster;
    int m_groupCount = 0;
};

/// The mean cross-entropy of one picture's logits, once they are multiplied by `sharpness`.
[[nodiscard]] double lossOf(std::span<const float> logits, const QList<int>& actual, bool multiLabel,
                            double sharpness = 1);

} // namespace pupil
