#include "core/vision/dense/windows.h"

#include "core/annotations/boxes.h"
#include "core/annotations/masks.h"
#include "core/nn/architecture.h"
#include "core/vision/dense/seen_boxes.h"
#include "core/vision/packed_answers.h"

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
        QList<WindowSet::Window> bare;
        const qsizetype ground =
            std::ranges::max_element(example.boxes, {}, [](const Box& box) { return areaOf(box.mask); }) -
            example.boxes.begin();
        const bool hasMasks = !example.boxes.value(0).mask.isEmpty();
        for (const QRect& part : windowsIn(example.size, framing)) {
            WindowSet::Window window{.example = i, .part = part};
            bool isOfNote = empty == WindowSet::Empty::All;
            for (const int box : index.touching(part)) {
                if (!hasMasks || !within(example.boxes[box].mask, part).isEmpty()) {
                    window.boxes << example.boxes[box];
                    isOfNote = isOfNote || !hasMasks || box != ground;
                }
            }
            if (!hasMasks || !window.boxes.isEmpty()) {
                (isOfNote ? all : bare) << window;
            }
        }
        constexpr qsizetype fewest = 4;
        const qsizetype wanted = std::max(fewest, all.size() - before);
        for (const int chosen :
             Random{example.hash}.order(static_cast<int>(bare.size())) | std::views::take(wanted)) {
            all << bare[chosen];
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
    return stream << example.file << example.size << example.hash << example.boxes;
}

QDataStream& operator>>(QDataStream& stream, BoxedExample& example) {
    return stream >> example.file >> example.size >> example.hash >> example.boxes;
}

bool isSoundForWindows(const Framing& framing) {
    const auto [shorter, longer] = std::minmax({framing.size, framing.rows()});
    constexpr int mostEnlarged = 64;
    return shorter >= smallestTile && longer <= largestSize && framing.region.isNull() &&
           framing.resize == Resize::Pad &&
           (framing.tile == 0 || (framing.tile >= std::max(8, framing.size / mostEnlarged) &&
                                  framing.tile <= 1 << 16 && framing.overlap > 0));
}

QList<QRect> windowsIn(QSize image, const Framing& framing) {
    return framing.tile > 0 ? framing.tilesIn(image) : QList{QRect({}, image)};
}

WindowSet::WindowSet(QList<BoxedExample> examples, const Framing& framing, const Augmentation& augmentation,
                     Empty empty, qint64 memoryBudget)
    : m_examples(std::move(examples)), m_framing(framing), m_pipeline(framing, augmentation),
      m_windows(windowsOf(m_examples, framing, empty)), m_cache(m_windows.size(), memoryBudget) {}

std::vector<int> WindowSet::round(Random random) const {
    std::vector<int> quotas(m_examples.size());
    for (const Window& window : m_windows) {
        ++quotas[window.example];
    }
    std::vector<int> counts = quotas;
    std::ranges::sort(counts);
    for (int& quota : quotas) {
        quota = std::max(2 * counts[counts.size() / 2], qCeil(std::sqrt(quota)));
    }
    std::vector<int> order = random.order(size());
    std::erase_if(order, [&](int window) { return quotas[m_windows[window].example]-- <= 0; });
    if (std::ssize(order) < size()) { // a large image has used up its share early on
        const std::vector<int> chosen = order;
        std::ranges::transform(random.order(static_cast<int>(chosen.size())), order.begin(),
                               [&](int i) { return chosen[i]; });
    }
    return order;
}

cv::Mat1i WindowSet::owners(int window, const Random& random, QSize grid) const {
    const Window& own = m_windows[window];
    return ownersSeen(own.boxes, own.part, m_pipeline.transformOf(own.part, random),
                      {m_framing.size, m_framing.rows()}, grid);
}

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
