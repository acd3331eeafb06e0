package io.serac.catalog.hive;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import com.google.inject.Inject;
import io.serac.catalog.CatalogErrors;
import io.trino.plugin.base.authentication.CachingKerberosAuthentication;
import io.trino.plugin.base.authentication.KerberosAuthentication;
import io.trino.plugin.base.authentication.KerberosConfiguration;
import org.apache.thrift.transport.TSaslClientTransport;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

import javax.security.auth.Subject;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.sasl.RealmCallback;
import javax.security.sasl.Sasl;
import javax.security.sasl.SaslException;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;

import static java.nio.charset.StandardCharsets.UTF_8;

/// SASL with a secured metastore: as the catalog's own principal, or as the user to whom the metastore issued a token.
final class Kerberos
{
    // The server's setting decides; the strongest that it offers is taken
    private static final Map<String, String> SASL = Map.of(Sasl.QOP, "auth-conf,auth-int,auth", Sasl.SERVER_AUTH, "true");

    private final CachingKerberosAuthentication login;
    private final List<String> servicePrincipal;

    @Inject
    Kerberos(KerberosConfig config)
    {
        KerberosConfiguration.Builder settings = new KerberosConfiguration.Builder().withKerberosPrincipal(config.getClientPrincipal());
        config.getKeytab().ifPresent(settings::withKeytabLocation);
        config.getCredentialCache().ifPresent(settings::withCredentialCacheLocation);
        login = new CachingKerberosAuthentication(new KerberosAuthentication(settings.build()));
        servicePrincipal = Splitter.onPattern("[/@]").splitToList(config.getServicePrincipal());
    }

    TTransport asCatalog(TTransport socket, String host)
            throws TTransportException
    {
        String serviceHost = servicePrincipal.get(1).equals("_HOST") ? host.toLowerCase(Locale.ROOT) : servicePrincipal.get(1);
        try {
            return Subject.callAs(login.getSubject(), () -> open(socket, "GSSAPI", servicePrincipal.getFirst(), serviceHost, null));
        }
        catch (RuntimeException e) {
            throw new TTransportException("Kerberos failed: %s (check hive.metastore.service.principal, client.principal and client.keytab)".formatted(CatalogErrors.describe(Throwables.getRootCause(e))), e);
        }
    }

    /// @param token Hadoop's encoding of a delegation token, which starts with an identifier and a password
    TTransport asUser(TTransport socket, String token)
            throws TTransportException
    {
        ByteBuffer fields = ByteBuffer.wrap(Base64.getUrlDecoder().decode(token));
        String identifier = nextField(fields);
        String password = nextField(fields);
        return open(socket, "DIGEST-MD5", null, "default", callbacks -> {
            for (Callback callback : callbacks) {
                switch (callback) {
                    case NameCallback name -> name.setName(identifier);
                    case PasswordCallback secret -> secret.setPassword(password.toCharArray());
                    case RealmCallback realm -> realm.setText(realm.getDefaultText());
                    default -> {}
                }
            }
        });
    }

    private static TTransport open(TTransport socket, String mechanism, @Nullable String protocol, String server, @Nullable CallbackHandler answers)
            throws TTransportException
    {
        try {
            TTransport transport = new TSaslClientTransport(mechanism, null, protocol, server, SASL, answers, socket);
            transport.open();
            return transport;
        }
        catch (SaslException e) {
            throw new TTransportException(e);
        }
    }

    /// A field starts with its length: one byte up to 127, or else a byte that counts down from -112 the bytes that hold it.
    private static String nextField(ByteBuffer fields)
    {
        int first = fields.get();
        int length = Math.max(first, 0);
        for (int count = -112 - first; count > 0; count--) {
            length = length << 8 | Byte.toUnsignedInt(fields.get());
        }
        ByteBuffer field = fields.slice(fields.position(), length);
        fields.position(fields.position() + length);
        return UTF_8.decode(Base64.getEncoder().encode(field)).toString();
    }
}
