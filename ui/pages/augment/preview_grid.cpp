#include "ui/pages/augment/preview_grid.h"

#include "core/imaging/pipeline.h"
#include "core/imaging/shrink.h"
#include "core/task/image_task.h"
#include "core/vision/dense/seen_boxes.h"
#include "core/vision/image_settings.h"
#include "ui/canvas/box_painter.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/images.h"

namespace pupil::ui {
namespace {

constexpr int rowCount = 3;
constexpr int epochCount = 3;
constexpr int columnCount = 2 + epochCount;
constexpr int originalSide = 400;

struct Request {
    Dataset dataset;
    Framing framing;
    std::optional<Augmentation> augmentation; ///< None if training does not augment.
    quint32 seed;
    std::uint64_t shuffles;
};

/// Before any image has a label, all of them stand in for the training images.
QList<Item> trainingItems(const Dataset& dataset) {
    QList<Item> items = dataset.items;
    items.removeIf([](const Item& item) { return !item.isUsed() || item.split != Split::Train; });
    if (items.isEmpty()) {
        std::ranges::copy_if(dataset.items, std::back_inserter(items), &Item::isAtHand);
    }
    return items;
}

/// The original with the outlines of its parts, and some of those parts as the model gets them.
QList<QImage> partsOf(const Image& image, const Framing& framing, Random random) {
    const QList<QRect> parts =
        framing.tile > 0 ? framing.tilesIn(image.fullSize) : QList{regionIn(framing.region, image.fullSize)};
    const QSize small = image.fullSize.scaled(originalSide, originalSide, Qt::KeepAspectRatio);
    QImage original = toImage(shrink(image.pixels, {small.width(), small.height()}));
    if (framing.needsAllPixels()) {
        QPainter painter(&original);
        painter.setPen(QPen(colours::orange, original.width() / 150.0));
        const double scale = static_cast<double>(original.width()) / image.fullSize.width();
        for (const QRect& part : parts) {
            painter.drawRect(QTransform::fromScale(scale, scale).mapRect(QRectF(part)));
        }
    }
    QList<QImage> images{original};
    const Pipeline plain(framing);
    for (const int i : random.order(static_cast<int>(parts.size())) | std::views::take(columnCount - 1)) {
        images << toImage(plain.render(plain.presize(image, parts[i])));
    }
    return images;
}

/// The same window throughout, with its boxes where each change has put them.
QList<QImage> withBoxes(const Image& image, const Item& item, const Request& request, int index) {
    const Framing& framing = request.framing;
    QRect part({}, image.fullSize);
    for (const QRect& tile : framing.tile > 0 ? framing.tilesIn(image.fullSize) : QList<QRect>()) {
        part = item.boxes.isEmpty() || QRectF(tile).contains(item.boxes.last().area.center()) ? tile : part;
    }
    const auto drawnOn = [&](QImage shown, const QList<Box>& boxes, QSize size) {
        QPainter painter(&shown);
        drawBoxes(painter, shownBoxes(boxes, request.dataset.classes), size, shown.rect());
        painter.end();
        return shown;
    };
    QList<QImage> images{drawnOn(partsOf(image, framing, {}).first(), item.boxes, image.fullSize)};
    for (int epoch = -1; epoch < epochCount; ++epoch) {
        const Pipeline pipeline(framing,
                                epoch < 0 ? Augmentation() : request.augmentation.value_or(Augmentation()));
        const auto [pixels, transform] =
            pipeline.apply(pipeline.presize(image, part), sampleRandom(request.seed, epoch, index));
        const QSize input(pixels.cols, pixels.rows);
        images << drawnOn(toImage(pixels), boxesSeen(item.boxes, part, transform, input), input);
    }
    return images;
}

QStringList columnTitles(const Request& request) {
    if (request.augmentation) {
        return {tr("Original"), tr("Unchanged input"), fill(tr("Epoch %1"), 1), fill(tr("Epoch %1"), 2),
                fill(tr("Epoch %1"), 3)};
    }
    return QStringList{tr("Original")} +
           (request.framing.tile > 0 ? QStringList(columnCount - 1, tr("A tile")) : QStringList{tr("Input")});
}

QList<PreviewGrid::Row> render(const Request& request, Job& job) {
    const QList<Item> items = trainingItems(request.dataset);

    const Pipeline augmenting(request.framing, request.augmentation.value_or(Augmentation()));
    std::vector<int> order = Random{request.shuffles}.order(static_cast<int>(items.size()));
    order.resize(std::min<size_t>(order.size(), rowCount));
    QList<PreviewGrid::Row> rows;
    for (const int index : order) {
        job.yield();
        const QString file = request.dataset.fileOf(items[index]);
        const Framing& framing = request.framing;
        const Image whole = decodeImage(
            file, framing.needsAllPixels() ? 0 : std::max(originalSide, 3 * framing.size), framing.exposure);
        if (request.dataset.hasPlaces()) {
            rows.append(
                {.label = items[index].name(), .images = withBoxes(whole, items[index], request, index)});
            continue;
        }
        PreviewGrid::Row row{.label = request.dataset.namesOf(items[index].labels).join(", "),
                             .images = partsOf(whole, framing, {request.shuffles})};
        const Presized image = augmenting.presize(file);
        for (int epoch = 0; epoch < epochCount && request.augmentation; ++epoch) {
            row.images << toImage(augmenting.render(image, sampleRandom(request.seed, epoch, index)));
        }
        rows << row;
    }
    return rows;
}

} // namespace

PreviewGrid::PreviewGrid(ProjectState& project, DataState& state) : m_project(project), m_data(state) {
    setAccessibleName(tr("Augmentation preview"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(&project, &ProjectState::recipeChanged, this, &PreviewGrid::invalidate);
    connect(&m_renderer, &JobRunner::stateChanged, this, &PreviewGrid::renderIfStale);
    connect(&m_renderer, &JobRunner::failed, this, [this](const QString& message) {
        m_problem = message;
        update();
    });
}

void PreviewGrid::shuffle() {
    ++m_shuffles;
    invalidate();
}

void PreviewGrid::invalidate() {
    m_stale = true;
    renderIfStale();
}

/// A render in progress is left to finish, so that the grid keeps moving while a slider does.
void PreviewGrid::renderIfStale() {
    if (!m_stale || m_renderer.isRunning() || !isVisible()) {
        return;
    }
    m_stale = false;
    const Settings settings = m_project.plannedSettings();
    const Request request{.dataset = m_data.dataset(),
                          .framing = inputFor(settings, m_project.outline().facts, m_data.dataset().exposure),
                          .augmentation =
                              settings.heeds("augment")
                                  ? std::optional(settings.part<AugmentSettings>().augmentation.value_or(
                                        usualAugmentationFor(settings)))
                                  : std::nullopt,
                          .seed = settings.training.seed,
                          .shuffles = m_shuffles};
    m_renderer.start([request](Job& job) { return ui::render(request, job); },
                     [this, titles = columnTitles(request)](const QList<Row>& rows) {
                         m_titles = titles;
                         m_rows = rows;
                         m_problem.clear();
                         update();
                     });
}

void PreviewGrid::showEvent(QShowEvent* /*event*/) {
    renderIfStale();
}

void PreviewGrid::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), palette().base());
    if (!m_problem.isEmpty()) {
        painter.drawText(rect().adjusted(20, 20, -20, -20), Qt::AlignCenter | Qt::TextWordWrap, m_problem);
        return;
    }
    constexpr int gap = 10;
    const int line = fontMetrics().height() + 6;
    const int side =
        std::min((width() - gap) / columnCount - gap, (height() - line - gap) / rowCount - line - gap);
    const QPoint origin((width() - static_cast<int>(m_titles.size()) * (side + gap) + gap) / 2,
                        (height() - rowCount * (side + line + gap) + line + gap) / 2);
    const auto tile = [&](int row, int column) {
        return QRect(origin + QPoint(column * (side + gap), row * (side + line + gap)), QSize(side, side));
    };
    const auto write = [&](QPoint corner, const QString& text, QPalette::ColorRole role) {
        painter.setPen(palette().color(role));
        painter.drawText(QRect(corner, QSize(side, line)), Qt::AlignCenter | Qt::TextSingleLine,
                         fontMetrics().elidedText(text, Qt::ElideRight, side));
    };
    for (int column = 0; column < m_titles.size(); ++column) {
        write(tile(0, column).topLeft() - QPoint(0, line), m_titles[column], QPalette::PlaceholderText);
    }
    for (int row = 0; row < m_rows.size(); ++row) {
        for (int column = 0; column < m_rows.at(row).images.size(); ++column) {
            drawFitted(painter, tile(row, column), m_rows.at(row).images[column]);
        }
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(QRect(tile(row, 0).bottomLeft(), QSize(width(), line)),
                         Qt::AlignVCenter | Qt::TextSingleLine, m_rows.at(row).label);
    }
}

} // namespace pupil::ui
