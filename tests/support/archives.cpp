#include "tests/support/archives.h"

#include "core/platform/system.h"

#include <archive.h>
#include <archive_entry.h>

namespace pupil::test {
namespace {

QByteArray archiveOf(const QList<ArchivedFile>& files, const std::function<void(archive*)>& setFormat) {
    QByteArray bytes;
    inUtf8Locale([&] {
        archive* writer = archive_write_new();
        setFormat(writer);
        archive_write_set_bytes_in_last_block(writer, 1);
        const auto append = [](archive*, void* all, const void* block, size_t count) {
            static_cast<QByteArray*>(all)->append(static_cast<const char*>(block),
                                                  static_cast<qsizetype>(count));
            return static_cast<la_ssize_t>(count);
        };
        archive_write_open(writer, &bytes, nullptr, append, nullptr);
        for (const ArchivedFile& file : files) {
            archive_entry* entry = archive_entry_new();
            archive_entry_set_pathname(entry, file.path.toUtf8().constData());
            archive_entry_set_mode(entry, (file.linksTo.isEmpty() ? AE_IFREG : AE_IFLNK) | 0644);
            archive_entry_set_symlink(entry,
                                      file.linksTo.isEmpty() ? nullptr : file.linksTo.toUtf8().constData());
            archive_entry_set_size(entry, file.content.size());
            archive_write_header(writer, entry);
            archive_write_data(writer, file.content.constData(), file.content.size());
            archive_entry_free(entry);
        }
        archive_write_free(writer);
    });
    return bytes;
}

} // namespace

QByteArray tarOf(const QList<ArchivedFile>& files) {
    return archiveOf(files, [](archive* writer) {
        archive_write_add_filter_gzip(writer);
        archive_write_set_format_gnutar(writer);
    });
}

QByteArray zipOf(const QList<ArchivedFile>& files, const char* options) {
    return archiveOf(files, [&](archive* writer) {
        archive_write_set_format_zip(writer);
        archive_write_set_options(writer, options);
        archive_write_set_passphrase(writer, "secret");
    });
}

QByteArray workbookOf(const QList<std::pair<QByteArray, QByteArray>>& sheets, const QByteArray& strings) {
    QList<ArchivedFile> parts;
    QByteArray list;
    QByteArray links = "<Relationship Id='a' Type='x/sharedStrings' Target='/xl/strings.xml'/>"
                       "<Relationship Id='b' Type='x/styles' Target='styles.xml'/>";
    for (const auto& [name, rows] : sheets) {
        list += "<sheet name='" + name + "' r:id='" + name + (name == "old" ? "' state='hidden'/>" : "'/>");
        links += "<Relationship Id='" + name + "' Target='sheets/" + name + ".xml'/>";
        parts.emplace_back("xl/sheets/" + name + ".xml",
                           "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
    }
    parts.emplace_back("xl/workbook.xml", "<workbook xmlns:r='r'><sheets>" + list + "</sheets></workbook>");
    parts.emplace_back("xl/_rels/workbook.xml.rels", "<Relationships>" + links + "</Relationships>");
    parts.emplace_back("xl/strings.xml", "<sst>" + strings + "</sst>");
    parts.emplace_back("xl/styles.xml",
                       "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='d.m.yy h:mm'/>"
                       "<numFmt numFmtId='165' formatCode='[Red]0 &quot;yd&quot;'/></numFmts><cellXfs><xf/>"
                       "<xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='165'/></cellXfs></styleSheet>");
    return zipOf(parts);
}

} // namespace pupil::test
