#include "ui/pages/help/help_page.h"

#include "core/base/files.h"
#include "ui/widgets/parts.h"

#include <QDesktopServices>
#include <QDirListing>
#include <QLineEdit>
#include <QRegularExpression>
#include <QScrollBar>
#include <QTextBlock>
#include <QTextTable>

namespace pupil::ui {
namespace {

constexpr auto manualRoot = ":/manual/docs/";

QString manualText(const QString& page) {
    return QString::fromUtf8(readFile(manualRoot + page, 1 << 20));
}

QStringList manualPages() {
    QStringList pages{"tutorial.md"};
    for (const QString folder : {"how-to/", "reference/"}) {
        for (const QString& name : QDir(manualRoot + folder).entryList()) {
            pages << folder + name;
        }
    }
    return pages << "command-line.md";
}

class ManualBrowser : public QTextBrowser {
public:
    QVariant loadResource(int type, const QUrl& name) override {
        const QVariant bytes = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource) {
            return bytes;
        }
        QImage image = QImage::fromData(bytes.toByteArray());
        image = image.scaledToWidth(std::min(image.width(), qRound(720 * devicePixelRatio())),
                                    Qt::SmoothTransformation);
        image.setDevicePixelRatio(devicePixelRatio());
        return image;
    }
};

/// Qt's Markdown has no anchors, and draws a page as tightly as it can.
void tidy(QTextDocument& document) {
    static const QRegularExpression punctuation("[^a-z0-9 -]");
    document.setDocumentMargin(20);
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat spacing = block.blockFormat();
        QTextCursor cursor(block);
        if (spacing.headingLevel() > 0) {
            QTextCharFormat anchor;
            anchor.setAnchor(true);
            anchor.setAnchorNames({block.text().toLower().remove(punctuation).replace(u' ', u'-')});
            spacing.setTopMargin(18);
            spacing.setBottomMargin(8);
            cursor.setBlockFormat(spacing);
            cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(anchor);
        }
    }
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setCellPadding(5);
            format.setBorderCollapse(true);
            format.setBorderBrush(Qt::gray);
            table->setFormat(format);
        }
    }
}

} // namespace

HelpPage::HelpPage()
    : m_contents(named("manualPages", new QListWidget)), m_text(named("manual", new ManualBrowser)) {
    auto* wanted = named("manualSearch", new QLineEdit);
    wanted->setPlaceholderText(tr("Search the manual"));
    wanted->setClearButtonEnabled(true);
    explain(wanted, tr("Search the manual"),
            tr("Lists the pages that have this text. Enter finds it in the page."));
    m_contents->setAccessibleName(tr("Pages of the manual"));
    m_contents->setWordWrap(true);
    m_contents->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_text->setAccessibleName(tr("Manual"));
    m_text->setOpenLinks(false);
    QWidget* side = holder(column({wanted, m_contents}));
    side->setFixedWidth(270);
    setLayout(row({side, m_text}));
    layout()->setContentsMargins(pageMargin, 12, 12, 4);

    connect(m_contents, &QListWidget::currentItemChanged, this,
            [this](const QListWidgetItem* item) { open(item->data(Qt::UserRole).toString()); });
    connect(m_text, &QTextBrowser::anchorClicked, this,
            [this](const QUrl& link) { go(m_text->source().resolved(link)); });
    connect(wanted, &QLineEdit::textChanged, this, &HelpPage::search);
    connect(wanted, &QLineEdit::returnPressed, this, [this, wanted] {
        if (!m_text->find(wanted->text())) {
            m_text->moveCursor(QTextCursor::Start);
            m_text->find(wanted->text());
        }
    });
}

void HelpPage::showEvent(QShowEvent* /*event*/) {
    if (m_contents->count() == 0) {
        for (const QString& page : manualPages()) {
            (new QListWidgetItem(manualText(page).section(u'\n', 0, 0).mid(2), m_contents))
                ->setData(Qt::UserRole, page);
        }
        m_contents->setCurrentRow(0);
    }
}

void HelpPage::open(const QString& page) {
    go(QUrl(fill("qrc%1%2", manualRoot, page)));
}

void HelpPage::go(const QUrl& address) {
    if (address.scheme() != u"qrc") {
        QDesktopServices::openUrl(address);
        return;
    }
    if (!QFile::exists(u':' + address.path())) {
        return;
    }
    m_text->setSource(address.adjusted(QUrl::RemoveFragment), QTextDocument::MarkdownResource);
    tidy(*m_text->document());
    m_text->scrollToAnchor(address.fragment());
    const QSignalBlocker quiet(m_contents);
    for (int i = 0; i < m_contents->count(); ++i) {
        if (u':' + address.path() == manualRoot + m_contents->item(i)->data(Qt::UserRole).toString()) {
            m_contents->setCurrentRow(i);
        }
    }
}

void HelpPage::search(const QString& text) {
    for (int i = 0; i < m_contents->count(); ++i) {
        m_contents->item(i)->setHidden(!manualText(m_contents->item(i)->data(Qt::UserRole).toString())
                                            .contains(text, Qt::CaseInsensitive));
    }
}

} // namespace pupil::ui
