#include "tests/support/objects.h"

#include "core/annotations/box_writers.h"
#include "core/annotations/masks.h"
#include "core/base/random.h"

#include <opencv2/imgproc.hpp>

namespace pupil::test {

DrawnObjects drawObjects(QSize size, int seed, int side) {
    Random random{static_cast<std::uint64_t>(seed)};
    DrawnObjects drawn;
    cv::resize(noise({size.width() / side + 2, size.height() / side + 2}, seed) / 4 + cv::Scalar::all(90),
               drawn.pixels, {size.width(), size.height()});
    const int cell = side * 16 / 9;
    for (int top = 0; top + cell <= size.height(); top += cell) {
        for (int left = 0; left + cell <= size.width(); left += cell) {
            const int radius = qRound(side * random.between(0.42, 0.58));
            const cv::Rect area(left + 1 + random.below(cell - 2 * radius - 2),
                                top + 1 + random.below(cell - 2 * radius - 2), 2 * radius + 1,
                                2 * radius + 1);
            const int kind = random.below(3);
            if (kind == 0) {
                cv::circle(drawn.pixels, area.tl() + cv::Point(radius, radius), radius, {230, 40, 40},
                           cv::FILLED);
            } else if (kind == 1) {
                drawn.pixels(area) = cv::Scalar(30, 60, 230);
            }
            if (kind < 2) {
                drawn.boxes.append({.name = kind == 0 ? "disc" : "square",
                                    .area = QRect(area.x, area.y, area.width, area.height)});
            }
        }
    }
    return drawn;
}

void putObjects(const Folder& folder, int count, int annotated, QSize size, int side) {
    folder.put("classes.txt", QByteArray("disc\nsquare\n"));
    for (int i = 0; i < count; ++i) {
        const DrawnObjects drawn = drawObjects(size, i + 1, side);
        folder.put(fill("images/%1.png", i), drawn.pixels);
        BoxedImage image{.size = size};
        for (const NamedBox& box : drawn.boxes) {
            image.boxes.append({.label = box.name == u"disc" ? 0 : 1, .area = box.area});
        }
        if (i < annotated) {
            folder.put(fill("labels/%1.txt", i), yoloText(image));
        }
    }
}

DrawnCells drawCells(QSize size, int seed, int side) {
    Random random{static_cast<std::uint64_t>(seed)};
    DrawnCells drawn{.numbers = cv::Mat1w(size.height(), size.width(), ushort{0})};
    cv::resize(noise({size.width() / side + 2, size.height() / side + 2}, seed) / 4 + cv::Scalar::all(90),
               drawn.pixels, drawn.numbers.size());
    int count = 0;
    for (int top = 0; top + 2 * side <= size.height(); top += 2 * side) {
        for (int left = 0; left + 3 * side <= size.width(); left += 3 * side) {
            const int radius = qRound(side * random.between(0.42, 0.55));
            cv::Point centre(left + radius + 1 + random.below(side / 2),
                             top + side + qRound(random.within(side / 5.0)));
            for (int rest = 1 + random.below(2); rest > 0;
                 --rest, centre += cv::Point(2 * radius - 2, qRound(random.within(side / 5.0)))) {
                cv::circle(drawn.pixels, centre, radius, {150, 20, 20}, cv::FILLED);
                cv::circle(drawn.pixels, centre, radius * 3 / 4, {240, 60, 50}, cv::FILLED);
                cv::circle(drawn.numbers, centre, radius, ++count, cv::FILLED);
            }
        }
    }
    return drawn;
}

void putCells(const Folder& folder, int count, int annotated, QSize size, int side) {
    for (int i = 0; i < count; ++i) {
        const DrawnCells drawn = drawCells(size, i + 1, side);
        folder.put(fill("images/%1.png", i), drawn.pixels);
        if (i < annotated) {
            folder.put(fill("masks/%1.png", i), encode(drawn.numbers, ".png"));
        }
    }
}

cv::Mat plateWith(int seed, const cv::Rect& flaw) {
    cv::Mat pixels = noise({128, 128}, seed) / 16 + cv::Scalar::all(120);
    pixels(flaw) = cv::Scalar(250, 10, 10);
    return pixels;
}

void putPlates(const Folder& parts) {
    for (int i = 0; i < 16; ++i) {
        parts.put(fill(i < 12 ? "train/good/%1.png" : "test/good/%1.png", i % 12), plateWith(i, {}));
    }
    for (int i = 0; i < 3; ++i) {
        const cv::Rect flaw(10 + 35 * i, 80 - 30 * i, 32, 32);
        cv::Mat1b mask(128, 128, uchar{0});
        mask(flaw) = 255;
        parts.put(fill("test/spot/%1.png", i), plateWith(50 + i, flaw));
        parts.put(fill("ground_truth/spot/%1_mask.png", i), encode(mask, ".png"));
    }
}

QString masksText(const Dataset& dataset, const QString& path) {
    const auto item = std::ranges::find(dataset.items, path, &Item::path);
    QStringList parts;
    for (const Box& box : item == dataset.items.end() ? QList<Box>() : item->boxes) {
        parts << fill("%1 %2%3", dataset.classes[box.label].name, areaOf(box.mask), box.isCrowd ? "!" : "");
    }
    parts.sort();
    return parts.isEmpty() ? "?" : parts.join("; ");
}

QString boxesText(const Dataset& dataset, const QString& path) {
    const auto item = std::ranges::find(dataset.items, path, &Item::path);
    if (item == dataset.items.end() || !item->isLabelled()) {
        return item == dataset.items.end() ? "no such image" : "?";
    }
    QStringList parts;
    for (const Box& box : item->boxes) {
        QStringList numbers;
        for (const double number : {box.area.x(), box.area.y(), box.area.width(), box.area.height()}) {
            numbers << QString::number(qRound(10 * number) / 10.0);
        }
        parts << dataset.classes[box.label].name + u' ' + numbers.join(u',') + (box.isCrowd ? "!" : "");
    }
    return parts.isEmpty() ? "none" : parts.join("; ");
}

} // namespace pupil::test
