// A window is what the network sees at once: a whole image, or one of its tiles.
#pragma once

#include "core/dataset/dataset.h"
#include "core/imaging/presized_cache.h"

namespace pupil {

struct BoxedExample {
    QString file;
    QSize size;
    QList<Box> boxes;
    ContentHash hash = 0;
};

/// The items that meet the condition, with their boxes' labels as positions among `classes`, or -1.
[[nodiscard]] QList<BoxedExample> boxedExamples(const Dataset& dataset, const QStringList& classes,
                                                const std::function<bool(const Item&)>& condition);
QDataStream& operator<<(QDataStream& stream, const BoxedExample& example);
QDataStream& operator>>(QDataStream& stream, BoxedExample& example);

[[nodiscard]] bool isSoundForWindows(const Framing& framing); ///< Of one that is read from a file.
[[nodiscard]] QList<QRect> windowsIn(QSize image, const Framing& framing);

/// The windows of some examples, whose pixels are decoded once. Any thread may use it.
class WindowSet {
public:
    struct Window {
        int example = 0;
        QRect part;
        QList<Box> boxes; ///< Those that reach into it.
    };
    enum class Empty {
        All,
        Some
    }; ///< How many of an image's tiles that show nothing of note are among them.

    WindowSet(QList<BoxedExample> examples, const Framing& framing, const Augmentation& augmentation,
              Empty empty, qint64 memoryBudget);

    [[nodiscard]] const QList<BoxedExample>& examples() const { return m_examples; }
    [[nodiscard]] const QList<Window>& windows() const { return m_windows; }
    [[nodiscard]] int size() const { return static_cast<int>(m_windows.size()); }
    /// The windows of one pass through the examples, shuffled. An image that has far more than most gives
    /// only some.
    [[nodiscard]] std::vector<int> round(Random random) const;

    // The same randomness gives the same view.
    [[nodiscard]] cv::Mat pixels(int window, const Random& random);
    [[nodiscard]] QList<Box> boxes(int window, const Random& random) const;
    /// For a grid over the input: the position among the window's boxes of the mask under each cell, or -1.
    [[nodiscard]] cv::Mat1i owners(int window, const Random& random, QSize grid) const;

private:
    QList<BoxedExample> m_examples;
    Framing m_framing;
    Pipeline m_pipeline;
    QList<Window> m_windows; ///< In the order of their examples.
    PresizedCache m_cache;
};

} // namespace pupil
