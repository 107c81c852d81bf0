/* A message is "SEVERITY:  text", after psql's "psql:file:line: ", a log's prefix or nothing. The
 * two blanks are the same in every language; the severity is translated. */
#include "base/pattern.h"
#include "engines/postgresql/reader.h"

enum {
    LONGEST_PREFIX = 512
};

/* As the server's and libpq's message catalogues have them, in versions 15 to 18. */
static const struct severity {
    enum line_role role;
    const char *words;
} severities[] = {
    {LINE_LOG, " LOG LOGG DEBUG СООБЩЕНИЕ ЗАПИСУВАННЯ ОТЛАДКА НАЛАГОДЖЕННЯ ჟურნალი გამართვა 日志 "
               "调试 로그 디버그 "},
    {LINE_ERROR, " ERROR ERREUR ERRORE FEHLER FEL HATA ОШИБКА ПОМИЛКА შეცდომა 错误 エラー 오류 "
                 "FATAL FATALE FATALT ВАЖНО ФАТАЛЬНО ფატალური 致命错误 치명적오류 "
                 "PANIC PANICO PANIK ПАНИКА ПАНІКА პანიკა 比致命错误还过分的错误 손상 "},
    {LINE_NOTICE, " NOTICE NOTIFICA NOTIS HINWEIS ЗАМЕЧАНИЕ ПОВІДОМЛЕННЯ 注意 알림 "
                  "WARNING ATTENTION ATTENZIONE VARNING WARNUNG ПРЕДУПРЕЖДЕНИЕ ПОПЕРЕДЖЕННЯ "
                  "გაფრთხილება 警告 경고 "
                  "INFO ИНФОРМАЦИЯ ІНФОРМАЦІЯ ინფორმაცია 信息 정보 "},
    {LINE_CAUSE, " STATEMENT ANWEISUNG INSTRUCTION ISTRUZIONE SATS SENTENCIA ОПЕРАТОР ІНСТРУКЦІЯ "
                 "ოპერატორი 文 语句 구문 "},
    {LINE_DETAIL,
     " DETAIL DÉTAIL DETALJ DETALLE DETTAGLI ПОДРОБНОСТИ ВІДОМОСТІ დეტალები 詳細 详细信息 상세정보 "
     "HINT ASTUCE SUGGERIMENTO TIPP TIPS ПОДСКАЗКА УКАЗІВКА მინიშნება ヒント 提示 힌트 "
     "CONTEXT CONTESTO CONTEXTE CONTEXTO KONTEXT ZUSAMMENHANG КОНТЕКСТ კონტექსტი 上下文 文脈 내용 "
     "QUERY ANFRAGE CONSULTA FRÅGA REQUÊTE ЗАПРОС ЗАПИТ მოთხოვნა 查询 問い合わせ LOCATION "},
};

/* psql's own messages have one blank. All are errors but these. */
static const char client_notes[] =
    " warning Warnung attention avvertimento avviso precaución varning προειδοποίηση попередження "
    "предупреждение გაფრთხილება 警告 경고 ";

static bool is_among(plangate_text word, const char *words)
{
    for (plangate_text rest = word.size ? text_of_string(words) : NO_TEXT; rest.size;
         rest = text_after(rest, 1)) {
        rest = text_after(rest, text_find_text_nocase(rest, word));
        if (rest.size > word.size && rest.data[-1] == ' ' && rest.data[word.size] == ' ')
            return true;
    }
    return false;
}

/* Takes the capitals, or the letters beyond ASCII, that the text ends in. */
static plangate_text take_last_word(plangate_text *text)
{
    *text = text_trim_end(*text); /* French has a blank before a colon. */
    size_t start = text->size;
    while (start && ((text->data[start - 1] >= 'A' && text->data[start - 1] <= 'Z') ||
                     (text->data[start - 1] & 0x80)))
        start--;
    plangate_text word = text_after(*text, start);
    text->size = start;
    return word;
}

/* A prefix need not end in a blank, so one of its capitals may stick to the severity. */
static enum line_role role_of(plangate_text word)
{
    for (size_t i = 0; i < COUNT_OF(severities); i++)
        if (is_among(word, severities[i].words))
            return severities[i].role;
    return text_ends_nocase(word, "LOG") && !text_ends_nocase(word, "ALOG") ? LINE_LOG : LINE_OTHER;
}

static size_t label_end(plangate_text line)
{
    for (size_t i = 0; (i += text_span_any(text_drop(line, i), ":")) < line.size; i++)
        if (text_starts_nocase(text_drop(line, i), ":  ") ||
            (i + 1 == line.size && is_digit(line.data[0])))
            return i;
    return line.size;
}

/* auto_explain's entry is not translated. */
static bool take_duration(plangate_text *text)
{
    plangate_text rest = *text;
    if (!text_take_nocase(&rest, "duration: ") || !rest.size || !is_digit(rest.data[0]))
        return false;
    plangate_text unit = text_drop(rest, text_span_any(rest, " "));
    if (!text_take_nocase(&unit, " ms") || !text_starts_nocase(unit, "plan:"))
        return false;
    *text = rest;
    return true;
}

/* What log_statement and log_min_duration_statement write, in English. */
static enum line_role role_of_entry(plangate_text *text)
{
    plangate_text rest = *text;
    bool is_timed = pattern_take(&rest, "duration: %s ms%b");
    if (!pattern_take(&rest, "statement:%b") && !pattern_take(&rest, "execute %s:%b"))
        return LINE_LOG;
    *text = rest;
    return is_timed ? LINE_TIMED_STATEMENT : LINE_LOGGED_STATEMENT;
}

static bool read_client_failure(plangate_text line, struct client_line *message)
{
    plangate_text label = text_head(line, text_span_any(line, ":"));
    bool is_note = message->is_from_client && is_among(text_trim(label), client_notes);
    bool names_file = text_ends_nocase(label, ".sql") && pattern_matches(line, "%s: %w");
    /* On standard input, a file that cannot be read has only its name and the system's words. */
    if (!message->is_from_client && !names_file &&
        !text_ends_nocase(line, ": No such file or directory") &&
        !text_ends_nocase(line, ": Permission denied") &&
        !text_ends_nocase(line, ": command not found"))
        return false;
    message->prefix = NO_TEXT;
    message->role = is_note ? LINE_NOTICE : LINE_FAILURE;
    return true;
}

bool postgresql_read_message(plangate_text line, struct client_line *message)
{
    if (text_span_any(line, ":") == line.size)
        return false;
    message->is_from_client =
        text_starts_nocase(line, "psql:") &&
        (pattern_take(&line, "psql: ") || pattern_take(&line, "psql:%*:%d: "));
    plangate_text head = text_head(line, label_end(text_head(line, LONGEST_PREFIX)));
    plangate_text prefix = head;
    plangate_text word = take_last_word(&prefix);
    message->prefix = prefix;
    message->rest = text_trim_start(text_after(line, head.size + 1));
    if (text_has_any(prefix, "\"") &&
        !message->is_from_client) /* It is inside a string or a field. */
        return false;
    if (message->is_from_client && prefix.size)
        return read_client_failure(line, message);
    pattern_take(&message->rest, "00000: "); /* A verbose log's SQLSTATE. */
    if (word.size && take_duration(&message->rest)) {
        message->role = LINE_LOGGED_PLAN;
        return true;
    }
    message->role =
        head.size < line.size && line.data[head.size] == ':' ? role_of(word) : LINE_OTHER;
    if (message->role == LINE_LOG) {
        message->role = role_of_entry(&message->rest);
    } else if (!message->role && word.size && message->is_from_client) {
        message->role = LINE_ERROR; /* In a language that is not known, it may be one. */
    } else if (!message->role && word.size && pattern_matches(line, "%9%9%9%9-%9%9-%9%9 %d:")) {
        message->role = LINE_LOG;
    } else if (!message->role && text_ends_nocase(line, "plan:")) {
        /* A collector has taken the label away, or a paste one of its blanks. */
        message->rest = text_after(line, text_find_nocase(line, "duration: "));
        message->prefix = text_head(line, line.size - message->rest.size);
        message->role = take_duration(&message->rest) ? LINE_LOGGED_PLAN : LINE_OTHER;
    } else if (!message->role && pattern_matches(line, "ERROR: ")) {
        message->role = LINE_ERROR;
        message->prefix = NO_TEXT;
    }
    return message->role || read_client_failure(line, message);
}
