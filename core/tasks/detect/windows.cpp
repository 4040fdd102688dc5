#include "core/tasks/detect/windows.h"

#include "core/annotations/boxes.h"
#include "core/vision/seen_boxes.h"

#include <QDataStream>

namespace pupil {
namespace {

QList<WindowSet::Window> windowsOf(const QList<BoxedExample>& examples, const Framing& framing,
                                   WindowSet::Empty empty) {
    QList<WindowSet::Window> all;
    for (int i = 0; i < examples.size(); ++i) {
        const BoxedExample& example = examples[i];
        const BoxIndex index(example.boxes);
        const qsizetype before = all.size();
        QList<QRect> bare;
        for (const QRect& part : windowsIn(example.size, framing)) {
            WindowSet::Window window{.example = i, .part = part};
            for (const int box : index.touching(part)) {
                window.boxes << example.boxes[box];
            }
            if (window.boxes.isEmpty() && empty == WindowSet::Empty::Some) {
                bare << part;
            } else {
                all << window;
            }
        }
        constexpr qsizetype fewest = 4;
        const qsizetype wanted = std::max(fewest, all.size() - before);
        for (const int chosen :
             Random{example.hash}.order(static_cast<int>(bare.size())) | std::views::take(wanted)) {
            all.append({.example = i, .part = bare[chosen]});
        }
    }
    return all;
}

} // namespace

QList<BoxedExample> boxedExamples(const Dataset& dataset, const QStringList& classes,
                                  const std::function<bool(const Item&)>& condition) {
    QList<int> positions;
    for (const ClassInfo& info : dataset.classes) {
        positions << static_cast<int>(classes.indexOf(info.name));
    }
    QList<BoxedExample> examples;
    for (const Item& item : dataset.items) {
        if (item.isUsed() && condition(item)) {
            examples.append(
                {.file = dataset.fileOf(item), .size = item.size, .boxes = item.boxes, .hash = item.hash});
            for (Box& box : examples.last().boxes) {
                box.label = positions[box.label];
            }
        }
    }
    return examples;
}

QDataStream& operator<<(QDataStream& stream, const BoxedExample& example) {
    stream << example.file << example.size << example.hash << qint64{example.boxes.size()};
    for (const Box& box : example.boxes) {
        stream << box.label << box.area << box.isCrowd;
    }
    return stream;
}

QDataStream& operator>>(QDataStream& stream, BoxedExample& example) {
    qint64 count = 0;
    stream >> example.file >> example.size >> example.hash >> count;
    example.boxes.resize(count);
    for (Box& box : example.boxes) {
        stream >> box.label >> box.area >> box.isCrowd;
    }
    return stream;
}

QList<QRect> windowsIn(QSize image, const Framing& framing) {
    return framing.tile > 0 ? framing.tilesIn(image) : QList{QRect({}, image)};
}

WindowSet::WindowSet(QList<BoxedExample> examples, const Framing& framing, const Augmentation& augmentation,
                     Empty empty, qint64 memoryBudget)
    : m_examples(std::move(examples)), m_framing(framing), m_pipeline(framing, augmentation),
      m_windows(windowsOf(m_examples, framing, empty)), m_cache(m_windows.size(), memoryBudget) {}

cv::Mat WindowSet::pixels(int window, const Random& random) {
    std::optional<Presized> own = m_cache.find(window);
    if (!own) {
        const int example = m_windows.at(window).example;
        const Image image = m_pipeline.decode(m_examples.at(example).file);
        if (image.fullSize != m_examples.at(example).size) {
            throw Error(tr("The image has changed since it was annotated."), tr("Scan the folder again."),
                        Error::Kind::Changed)
                .about(m_examples.at(example).file);
        }
        own = m_pipeline.presize(image, m_windows.at(window).part);
        for (const Window& sibling :
             std::ranges::equal_range(std::as_const(m_windows), example, {}, &Window::example)) {
            const qsizetype number = &sibling - m_windows.constData();
            m_cache.keep(number, number == window ? *own : m_pipeline.presize(image, sibling.part));
        }
    }
    return m_pipeline.render(*own, random);
}

QList<Box> WindowSet::boxes(int window, const Random& random) const {
    const Window& own = m_windows[window];
    return boxesSeen(own.boxes, own.part, m_pipeline.transformOf(own.part, random),
                     {m_framing.size, m_framing.rows()});
}

} // namespace pupil
