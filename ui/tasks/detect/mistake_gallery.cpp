#include "ui/tasks/detect/mistake_gallery.h"

#include "core/annotations/boxes.h"
#include "ui/canvas/canvas_bar.h"
#include "ui/widgets/colours.h"
#include "ui/widgets/images.h"
#include "ui/widgets/parts.h"

namespace pupil::ui {
namespace {

using MistakeKind = ObjectOutcome::Kind;

constexpr int cropTile = 104;
constexpr qsizetype mostListed = 300;

struct MistakeFilter {
    const char* title;
    bool (*holds)(const ObjectMistake&);
};

constexpr std::array mistakeFilters{
    MistakeFilter{QT_TR_NOOP("Missed objects (%1)"),
                  [](const ObjectMistake& own) { return own.kind == MistakeKind::Missed; }},
    MistakeFilter{QT_TR_NOOP("False objects (%1)"),
                  [](const ObjectMistake& own) { return own.kind == MistakeKind::False; }},
    MistakeFilter{QT_TR_NOOP("Confused objects (%1)"),
                  [](const ObjectMistake& own) { return own.kind == MistakeKind::Confused; }},
    MistakeFilter{QT_TR_NOOP("Likely annotation errors (%1)"),
                  [](const ObjectMistake& own) { return own.isLikelyAnnotation; }}};

Box subjectOf(const ObjectMistake& mistake) {
    return mistake.truth.value_or(mistake.found.value_or(Box()));
}

QString textOf(const ObjectMistake& mistake, const QStringList& classes) {
    if (mistake.truth && mistake.found) {
        return fill(tr("%1, taken for %2"), classes[mistake.truth->label], classes[mistake.found->label]);
    }
    return fill(mistake.truth ? tr("%1, missed") : tr("%1, not annotated"),
                classes[subjectOf(mistake).label]);
}

/// The object with some of what is around it.
QImage cropOf(const Image& image, const ObjectMistake& mistake) {
    const QRectF area = subjectOf(mistake).area;
    const double side = std::max(24.0, 1.7 * std::max(area.width(), area.height()));
    const QRect part = QRectF(area.center() - QPointF(side, side) / 2, QSizeF(side, side)).toAlignedRect() &
                       QRect({}, image.fullSize);
    QImage crop(cropTile, cropTile, QImage::Format_ARGB32_Premultiplied);
    crop.fill(Qt::transparent);
    if (!part.isEmpty()) {
        QRectF target({}, QSizeF(part.size()).scaled(crop.size(), Qt::KeepAspectRatio));
        target.moveCenter(QRectF(crop.rect()).center());
        QPainter painter(&crop);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(target, toImage(image.cut(part, cropTile)));
        drawBoxes(painter, {{.area = area.translated(-part.topLeft()), .colour = colours::vermilion}},
                  part.size(), target);
    }
    return crop;
}

} // namespace

MistakeGallery::MistakeGallery(DataState& state)
    : m_data(state), m_kind(named("mistakeKind", new QComboBox)), m_list(named("mistakes", new QListWidget)),
      m_view(named("mistakeView", new BoxView)), m_caption(named("mistakeCaption", hintLabel())),
      m_fix(named("fixMistake", new QPushButton)) {
    for (const MistakeFilter& filter : mistakeFilters) {
        m_kind->addItem(fill(pupil::tr(filter.title), 0));
    }
    explain(m_kind, tr("Kind of mistake"),
            tr("Which of the objects that model and annotation disagree on are listed."));
    explain(m_fix, tr("Fix the annotation"),
            tr("Changes the project's annotation to what the model says. It can be undone."));
    m_list->setAccessibleName(tr("Mistakes"));
    m_list->setViewMode(QListView::IconMode);
    m_list->setMovement(QListView::Static);
    m_list->setResizeMode(QListView::Adjust);
    m_list->setIconSize({cropTile, cropTile});
    m_list->setGridSize({cropTile + 12, cropTile + fontMetrics().height() + 12});
    m_list->setUniformItemSizes(true);
    m_list->setFixedWidth(2 * (cropTile + 12) + 26);
    setLayout(stretching(1, row({holder(column({m_kind, m_list})),
                                 holder(stretching(1, column({holder(stretching(0, row({m_caption, m_fix}))),
                                                              m_view, canvasBar(*m_view)})))})));
    layout()->setContentsMargins(0, 8, 0, 0);
    connect(m_kind, &QComboBox::currentIndexChanged, this, &MistakeGallery::list);
    connect(m_list, &QListWidget::currentRowChanged, this, &MistakeGallery::showCurrent);
    connect(&state, &DataState::datasetChanged, this, &MistakeGallery::showCurrent);
    connect(m_fix, &QPushButton::clicked, this, &MistakeGallery::fix);
    showCurrent();
}

void MistakeGallery::show(const std::shared_ptr<const ObjectReview>& review,
                          const QList<ObjectMistake>& mistakes, double threshold) {
    const bool isNew = std::exchange(m_review, review) != review;
    m_all = mistakes;
    m_threshold = threshold;
    for (int i = 0; const MistakeFilter& filter : mistakeFilters) {
        m_kind->setItemText(i++,
                            fill(pupil::tr(filter.title), std::ranges::count_if(mistakes, filter.holds)));
    }
    const auto occurs = [&](const MistakeFilter& filter) {
        return std::ranges::any_of(mistakes, filter.holds);
    };
    if (isNew && !mistakes.isEmpty() && !occurs(mistakeFilters.at(m_kind->currentIndex()))) {
        const QSignalBlocker quiet(m_kind);
        m_kind->setCurrentIndex(
            static_cast<int>(std::ranges::find_if(mistakeFilters, occurs) - mistakeFilters.begin()));
    }
    list();
}

void MistakeGallery::list() {
    m_cropper.cancel();
    m_listed.clear();
    m_list->clear();
    std::ranges::copy_if(m_all, std::back_inserter(m_listed),
                         mistakeFilters.at(m_kind->currentIndex()).holds);
    m_listed = m_listed.mid(0, mostListed);
    QPixmap blank(cropTile, cropTile);
    blank.fill(palette().color(QPalette::Window));
    QMap<int, QList<int>> rowsOfImages;
    for (const ObjectMistake& mistake : std::as_const(m_listed)) {
        rowsOfImages[mistake.image] << m_list->count();
        m_list->addItem(new QListWidgetItem(blank, m_review->classes[subjectOf(mistake).label]));
    }
    m_list->setCurrentRow(0);
    showCurrent();
    if (m_listed.isEmpty()) {
        return;
    }
    QList<QList<int>> batches = rowsOfImages.values();
    std::ranges::sort(batches);
    m_cropper.start(
        [this, review = m_review, listed = m_listed, batches](BackgroundJob& job) {
            for (const QList<int>& rows : batches) {
                job.yield();
                const Image image =
                    decodeImage(review->dataset.fileOf(review->item(listed[rows.first()].image)), 0,
                                review->dataset.exposure);
                for (const int own : rows) {
                    job.deliver([this, own, crop = cropOf(image, listed[own])] {
                        m_list->item(own)->setIcon(QPixmap::fromImage(crop));
                    });
                }
            }
            return true;
        },
        [](bool /*isDone*/) {});
}

std::optional<Edit> MistakeGallery::fixFor(const ObjectMistake& mistake) const {
    const Item& reviewed = m_review->item(mistake.image);
    const Dataset& dataset = m_data.dataset();
    const auto item = std::ranges::find_if(dataset.items, [&](const Item& own) {
        return own.hash == reviewed.hash && own.path == reviewed.path;
    });
    if (item == dataset.items.end() || !dataset.hasPlaces() || !item->isLabelled()) {
        return {};
    }
    const Box subject = subjectOf(mistake);
    const NamedBox own{.name = m_review->classes[subject.label], .area = subject.area};
    QList<NamedBox> boxes = withNames(item->boxes, dataset.classNames());
    if (boxes.contains(own) != mistake.truth.has_value()) {
        return {};
    }
    QString title = tr("add a box");
    if (mistake.truth && mistake.found) {
        boxes[boxes.indexOf(own)].name = m_review->classes[mistake.found->label];
        title = tr("relabel a box");
    } else if (mistake.truth) {
        boxes.removeOne(own);
        title = tr("delete a box");
    } else {
        boxes << own;
    }
    return edits::setBoxes(item->id, {.origin = Origin::Hand, .boxes = boxes}, title);
}

void MistakeGallery::showCurrent() {
    const int at = m_list->currentRow();
    const bool hasOne = at >= 0 && at < m_listed.size();
    const QString file = hasOne ? m_review->dataset.fileOf(m_review->item(m_listed[at].image)) : QString();
    if (std::exchange(m_file, file) != file) {
        m_view->load(file, hasOne ? m_review->dataset.exposure : Exposure());
    }
    m_fix->setVisible(hasOne);
    if (!hasOne) {
        m_view->setBoxes({});
        m_caption->setText(m_review ? tr("There are no such objects.") : QString());
        return;
    }
    const ObjectMistake& mistake = m_listed[at];
    const BoxComparison& image = m_review->images[mistake.image];
    QList<ShownBox> boxes;
    for (const Box& box : image.truth) {
        boxes.append(
            {.area = box.area, .colour = colours::green, .line = box.isCrowd ? Qt::DotLine : Qt::SolidLine});
    }
    for (const Box& box : scoringAtLeast(image.found, m_threshold)) {
        boxes.append({.area = box.area, .colour = colours::blue, .line = Qt::DashLine});
    }
    m_view->setBoxes(boxes << ShownBox{.area = subjectOf(mistake).area, .colour = colours::vermilion});
    m_caption->setText(fill(tr("%1, in %2. Annotated boxes are solid, and the model's are dashed."),
                            textOf(mistake, m_review->classes), m_review->item(mistake.image).name()));
    const QString name = menuText(m_review->classes[mistake.found.value_or(Box()).label]);
    const QString change = fill(mistake.truth ? tr("It is %1: relabel") : tr("It is %1: add"), name);
    m_fix->setText(mistake.found ? change : tr("Nothing there: delete"));
    m_fix->setEnabled(fixFor(mistake).has_value());
}

void MistakeGallery::fix() {
    const int at = m_list->currentRow();
    if (const std::optional<Edit> edit = m_data.isSaving() ? std::nullopt : fixFor(m_listed.at(at))) {
        m_data.apply(*edit);
        m_list->setCurrentRow(std::min(at + 1, m_list->count() - 1));
    }
}

} // namespace pupil::ui
