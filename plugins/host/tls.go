package host

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"runtime"
	"time"
)

// needsTLS is true where plugins listen on TCP, which any local user can reach.
const needsTLS = runtime.GOOS == "windows"

// mutualTLS returns a new client identity, and the variable that shows it to a
// plugin. It is go-plugin's AutoMTLS on another curve: gRPC's C core, and so
// Python, does not accept the P-521 key that go-plugin would make.
func mutualTLS() (config *tls.Config, environment []string, err error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, nil, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "bolab"},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().AddDate(1, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
		IsCA:        true, BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, nil, err
	}
	// go-plugin adds the plugin's certificate, from the handshake, as the only root.
	config = &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}},
		RootCAs:      x509.NewCertPool(),
		ServerName:   "localhost",
	}
	text := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	return config, []string{"PLUGIN_CLIENT_CERT=" + string(text)}, nil
}
